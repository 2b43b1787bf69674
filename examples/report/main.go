// Report prints the revenue of each of the sample shop's stores since a day.
//
//	go run ./examples/report examples/shop/shop.sql 2025-07-01
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/pgspecialize/specialize/generated/shop"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: report SOURCE SINCE")
	}
	if err := report(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context, path, day string) error {
	since, err := pg.ParseDate(day)
	if err != nil {
		return err
	}
	db, err := source.Open(ctx, path)
	if err != nil {
		return err
	}
	defer db.Close()
	for row, err := range shop.RevenueByStore(ctx, db, since, run.Memory(64<<20)) {
		if err != nil {
			return err
		}
		fmt.Printf("%-8s %4d sales %10s\n", row.City, row.Sales, row.Revenue)
	}
	return nil
}
