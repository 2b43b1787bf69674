package shop_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/pgspecialize/specialize/generated/shop"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/source"
)

func ExampleRevenueByStore() {
	ctx := context.Background()
	db, err := source.Open(ctx, "../../examples/shop/shop.sql")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	since, _ := pg.ParseDate("2025-07-01")
	for row, err := range shop.RevenueByStore(ctx, db, since) {
		if err != nil {
			panic(err)
		}
		fmt.Println(row.City, row.Sales, row.Revenue)
	}
	// Output:
	// Lisbon 207 13561.89
	// Osaka 205 13100.88
	// Tromsø 214 12216.75
	// Nairobi 194 10951.33
	// Quito 188 10028.28
}

func ExampleLargestSale() {
	ctx := context.Background()
	db, err := source.Open(ctx, "../../examples/shop/pgdata")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	fmt.Println(shop.LargestSale(ctx, db, shop.PaymentCash))
	// Output: {20 2025-01-04 356.00 NULL} <nil>
}

func ExampleSupplySales() {
	sales := []shop.SalesRecord{
		{ID: 1, PaidBy: shop.PaymentCard, Total: pg.NumericOf(12), Coupon: pg.Some("WELCOME")},
		{ID: 2, PaidBy: shop.PaymentCash, Total: pg.NumericOf(5)},
		{ID: 3, PaidBy: shop.PaymentCard, Total: pg.NumericOf(30)},
	}
	db := source.Tables(shop.SupplySales(slices.Values(sales)))
	defer db.Close()
	for row, err := range shop.Takings(context.Background(), db) {
		fmt.Println(row.PaidBy, row.Total, row.Coupons, err)
	}
	// Output:
	// cash 5.00 0 <nil>
	// card 42.00 1 <nil>
}
