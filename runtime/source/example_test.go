package source_test

import (
	"context"
	"fmt"
	"log"
	"strings"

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

func ExampleTables() {
	db := source.Tables(
		source.File("sales", "sales.csv.gz", "format=csv,delimiter=;,header"),
		source.Reader("stores", strings.NewReader("1\tnorth\n"), "format=text"),
	)
	defer db.Close()
	// Pass db to a generated query.
}
