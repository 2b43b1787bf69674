package pgxconv_test

import (
	"fmt"
	"math/big"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/pgxconv"
)

func ExampleNull() {
	total, _ := pg.ParseNumeric("12.50")
	for _, n := range []pg.Null[pg.Numeric]{pg.Some(total), {}} {
		converted := pgxconv.Null(n, pgxconv.Numeric)
		fmt.Println(converted.Valid, converted.Int, converted.Exp)
	}
	// Output:
	// true 1250 -2
	// false <nil> 0
}

func ExampleFromNumeric() {
	fmt.Println(pgxconv.FromNumeric(pgtype.Numeric{Int: big.NewInt(1250), Exp: -2, Valid: true}))
	// Output: 12.50 <nil>
}

func ExampleArray() {
	day, _ := pg.ParseDate("2024-01-31")
	days := pgxconv.Array(pg.ArrayOf(day, day+1), pgxconv.Date)
	fmt.Println(days.Elements[1].Time.Month(), pgxconv.FromArray(days, pgxconv.FromDate))
	// Output: February {2024-01-31,2024-02-01}
}
