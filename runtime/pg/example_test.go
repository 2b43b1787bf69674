package pg_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/pgspecialize/specialize/runtime/pg"
)

func Example() {
	total, _ := pg.ParseNumeric("12.50")
	row := struct {
		Day    pg.Date
		Total  pg.Numeric
		Refund pg.Null[pg.Numeric]
		Tags   pg.Array[string]
		Detail pg.JSON
		Digest pg.Bytea
	}{
		Day:    pg.DateOf(time.Date(2024, time.January, 31, 0, 0, 0, 0, time.UTC)),
		Total:  total,
		Tags:   pg.ArrayOf("new", "gift card"),
		Detail: `{"seats": 3}`,
		Digest: pg.Bytea{0, 255},
	}
	data, _ := json.Marshal(row)
	fmt.Printf("%v\n%s\n", row, data)
	// Output:
	// {2024-01-31 12.50 NULL {new,"gift card"} {"seats": 3} \x00ff}
	// {"Day":"2024-01-31","Total":12.50,"Refund":null,"Tags":["new","gift card"],"Detail":{"seats":3},"Digest":"\\x00ff"}
}

func ExampleArray() {
	var grid pg.Array[int32]
	fmt.Println(json.Unmarshal([]byte("[[1, 2], [null, 4]]"), &grid))
	fmt.Println(grid, grid.Elements[3].V, len(grid.Dims))
	fmt.Println(json.Unmarshal([]byte("[[1, 2], [3]]"), &grid))
	// Output:
	// <nil>
	// {{1,2},{NULL,4}} 4 2
	// multidimensional arrays must have sub-arrays with matching dimensions
}

func ExampleError() {
	_, err := pg.ParseUUID("42")
	if failure, ok := errors.AsType[*pg.Error](err); ok {
		fmt.Println(failure.Code, failure.Message)
	}
	// Output: 22P02 invalid input syntax for type uuid: "42"
}

func ExampleNumeric() {
	price, _ := pg.ParseNumeric("12.50")
	same, _ := pg.NewNumeric(big.NewInt(125), 1)
	fmt.Println(price, same, price.Cmp(same), price.Rat(), price.Float64())
	// Output: 12.50 12.5 0 25/2 12.5
}

func ExampleDate() {
	day, _ := pg.ParseDate("2024-02-28")
	data, _ := json.Marshal(map[pg.Date]int{day: 3, day + 1: 5})
	fmt.Println(day.Time().Weekday(), string(data))
	// Output: Wednesday {"2024-02-28":3,"2024-02-29":5}
}

func ExampleNull() {
	for _, coupon := range []pg.Null[string]{pg.Some("WELCOME"), {}} {
		fmt.Println(coupon, coupon.Valid)
	}
	// Output:
	// WELCOME true
	// NULL false
}
