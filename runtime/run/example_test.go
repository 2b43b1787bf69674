package run_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/pgspecialize/specialize/generated/shop"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

// Options come last in a call to any generated query, such as those of package shop.
func Example() {
	ctx := context.Background()
	db, err := source.Open(ctx, "../../examples/shop/shop.sql")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	var stats run.Stats
	for row, err := range shop.Takings(ctx, db, run.Memory(8<<20), run.Workers(1), run.Record(&stats)) {
		fmt.Println(row.PaidBy, err)
	}
	fmt.Println(stats.RowsRead, "rows read,", stats.RowsReturned, "returned,", stats.BytesSpilled, "bytes spilled")
	// Output:
	// cash <nil>
	// card <nil>
	// voucher <nil>
	// 2000 rows read, 3 returned, 0 bytes spilled
}

func Example_noRows() {
	db := source.Tables(shop.SupplySales(slices.Values([]shop.SalesRecord{})))
	defer db.Close()
	_, err := shop.LargestSale(context.Background(), db, shop.PaymentCash)
	fmt.Println(errors.Is(err, run.ErrNoRows))
	// Output: true
}
