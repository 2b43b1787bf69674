package shop_test

import (
	"fmt"
	"iter"
	"os"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/generated/shop"
	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

const sample = "../../examples/shop/"

func TestSampleMatchesTheServer(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, read(t, sample+"seed.sql"))
	since, err := pg.ParseDate("2025-03-15")
	if err != nil {
		t.Fatal(err)
	}
	queries := strings.NewReplacer("@since", "'2025-03-15'", "@paid_by", "'voucher'").Replace(read(t, "queries.sql"))
	want := server.Run(t, "\\pset null NULL\n\\f ' '\n"+queries+"TABLE stores; TABLE products; TABLE sales;")

	for _, name := range []string{"shop.sql", "pgdata"} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			db, err := source.Open(ctx, sample+name)
			if err != nil {
				t.Fatal(err)
			}
			defer db.Close()
			got := lines(t, shop.RevenueByStore(ctx, db, since)) + lines(t, shop.Takings(ctx, db))
			largest, err := shop.LargestSale(ctx, db, shop.PaymentVoucher)
			got += line(t, largest, err) + lines(t, shop.ScanStores(ctx, db, run.Workers(1))) +
				lines(t, shop.ScanProducts(ctx, db, run.Workers(1))) + lines(t, shop.ScanSales(ctx, db, run.Workers(1)))
			if got != want {
				t.Errorf("got:\n%.2000s\nwant:\n%.2000s", got, want)
			}
		})
	}
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func line[R any](t *testing.T, row R, err error) string {
	if err != nil {
		t.Fatal(err)
	}
	return strings.Trim(fmt.Sprint(row), "{}") + "\n"
}

func lines[R any](t *testing.T, rows iter.Seq2[R, error]) string {
	var text strings.Builder
	for row, err := range rows {
		text.WriteString(line(t, row, err))
	}
	return text.String()
}
