package source_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/generated/shop"
	"github.com/pgspecialize/specialize/runtime/source"
)

func ExampleRead() {
	const dump = `-- PostgreSQL database dump
CREATE TABLE public.stores (id integer);
ALTER TABLE public.stores OWNER TO shop;
-- PostgreSQL database dump complete
`
	ctx := context.Background()
	db, err := source.Read(ctx, "nightly dump", strings.NewReader(dump))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	schema, err := db.Schema(ctx)
	fmt.Print(schema, err)
	// Output:
	// CREATE TABLE public.stores (id integer);
	// <nil>
}

// Package shop is generated from a schema and its queries.
func ExampleOpen() {
	ctx := context.Background()
	for _, path := range []string{"../../examples/shop/shop.sql", "../../examples/shop/pgdata"} {
		db, err := source.Open(ctx, path)
		if err != nil {
			log.Fatal(err)
		}
		sale, err := shop.LargestSale(ctx, db, shop.PaymentCash)
		fmt.Println(sale.Day, sale.Total, err, db.Close())
	}
	// Output:
	// 2025-01-04 356.00 <nil> <nil>
	// 2025-01-04 356.00 <nil> <nil>
}

func ExampleTables() {
	const csv = "id;name;category;price\n1;Tea;drinks;3.5\n2;Scone;food;2\n"
	db := source.Tables(source.Reader("products", strings.NewReader(csv), "format=csv,delimiter=;,header"))
	defer db.Close()
	for product, err := range shop.ScanProducts(context.Background(), db) {
		fmt.Println(product.Name, product.Price, err)
	}
	// Unordered output:
	// Tea 3.50 <nil>
	// Scone 2.00 <nil>
}

// The products come from Go values, and every other table from the dump.
func ExampleOverlay() {
	ctx := context.Background()
	dump, err := source.Open(ctx, "../../examples/shop/shop.sql")
	if err != nil {
		log.Fatal(err)
	}
	products := []shop.ProductsRecord{{ID: 1, Name: "Tea"}}
	db := source.Overlay(dump, shop.SupplyProducts(slices.Values(products)))
	defer db.Close()
	for product, err := range shop.ScanProducts(ctx, db) {
		fmt.Println(product.Name, err)
	}
	sale, err := shop.LargestSale(ctx, db, shop.PaymentCash)
	fmt.Println(sale.Total, err)
	// Output:
	// Tea <nil>
	// 356.00 <nil>
}
