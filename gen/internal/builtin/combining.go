package builtin

// The aggregates that add up the results of others. Their int8s are too small to overflow.
var (
	SumOfCounts = &Aggregate{Name: "sum", Final: smallSum, Traits: CountsRows}
	SumOfSums   = &Aggregate{Name: "sum", Final: smallSum, Count: rowCount, MinRows: 1}
)
