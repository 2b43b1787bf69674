package live_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pgspecialize/specialize/runtime/live"
)

func ExampleOpen() {
	ctx := context.Background()
	// The password comes from PGPASSWORD or the password file.
	db, err := live.Open(ctx, "postgres://app@db.example.com", live.Database("shop"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	// Pass db to a generated query, or ask it for its tables.
	fmt.Println(db.Schema(ctx))
}
