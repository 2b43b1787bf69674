package gen_test

import (
	"context"
	"log"

	"github.com/pgspecialize/specialize/gen"
)

func ExampleRun() {
	err := gen.Run(context.Background(), "explain", "../examples/shop/pgdata", "SELECT city FROM stores ORDER BY opened")
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// Query:
	// Sort "sort" (5 rows)
	//   | by opened
	//   | stores city, opened
	//   Scan "stores" (5 rows)
	// Choices
	//   query.block = auto: follows the memory budget (or 16kB | 64kB)
}
