package builtin

import "slices"

// The states that several aggregates share.
var (
	rowCount    = state(State{Name: "count", Kind: RowCount})
	smallSum    = state(State{Name: "sum", Kind: IntegerSum})
	bigSum      = state(State{Name: "sum", Kind: Accumulator, Go: "accum.IntSum"})
	numericSum  = state(State{Name: "sum", Kind: NumericSum})
	squareSum   = state(State{Name: "sum", Kind: NumericSum, Input: Squared})
	intervalSum = sumBy("datetime.AddInterval", 0)
	moments     = state(State{Name: "moments", Kind: Accumulator, Go: "accum.Moments", Input: AsFloat8, Flags: Rounds})
	least       = state(State{Name: "min", Kind: Least})
	greatest    = state(State{Name: "max", Kind: Greatest})
)

func sumBy(add string, flags StateFlags) Term {
	return state(State{Name: "sum", Kind: Fold, Go: add, Flags: flags})
}

func percentile(interpolate string) Term {
	return state(State{Name: "percentile", Kind: Rank, Go: interpolate, Flags: Ordered})
}

// The aggregates that the generator itself makes calls of.
var (
	Count = &Aggregate{Name: "count", signatures: []string{"() int8", "(anyelement) int8"}, Final: rowCount, Traits: CountsRows}
	// AnyValue is the first value that is not NULL. Queries cannot call it.
	AnyValue = &Aggregate{Name: "any_value", Final: state(State{Name: "any", Kind: First})}
)

var (
	orderedTypes = each("(%[1]s) %[1]s", "int2 int4 int8 float4 float8 numeric money oid text bpchar bytea "+
		"date time timetz timestamp timestamptz interval inet anyenum anyarray record")
	ofFloats = each("(%s) float8", "float4 float8")
)

var aggregates = slices.Concat([]*Aggregate{
	Count,
	{Name: "sum", signatures: each("(%s) int8", "int2 int4"), Final: smallSum, Count: rowCount, MinRows: 1},
	{Name: "sum", signatures: []string{"(int8) numeric"}, Final: bigSum, Count: rowCount, MinRows: 1},
	{Name: "sum", signatures: []string{"(numeric) numeric"}, Final: numericSum, Count: rowCount, MinRows: 1},
	{Name: "sum", signatures: []string{"(float4) float4"}, Final: sumBy("arith.AddFloat4", Rounds)},
	{Name: "sum", signatures: []string{"(float8) float8"}, Final: sumBy("arith.AddFloat8", Rounds)},
	{Name: "sum", signatures: []string{"(interval) interval"}, Final: intervalSum},
	{Name: "sum", signatures: []string{"(money) money"}, Final: sumBy("money.Add", 0)},
	{Name: "avg", signatures: []string{"(interval) interval"}, Final: apply("datetime.AvgInterval", intervalSum, rowCount), Count: rowCount, MinRows: 1},
	{Name: "avg", signatures: ofFloats, Final: moments.method("Mean"), Count: moments.method("Count"), MinRows: 1},
	{Name: "min", signatures: orderedTypes, Final: least, Traits: PicksInput | IgnoresDuplicates},
	{Name: "max", signatures: orderedTypes, Final: greatest, Traits: PicksInput | IgnoresDuplicates},
	{Name: "bool_and", alias: "every", signatures: []string{"(bool) bool"}, Final: least, Traits: IgnoresDuplicates},
	{Name: "bool_or", signatures: []string{"(bool) bool"}, Final: greatest, Traits: IgnoresDuplicates},
	{Name: "string_agg", signatures: each("(%[1]s, %[1]s) %[1]s", "text bytea"),
		Final: state(State{Name: "joined", Kind: Accumulator, Go: "accum.Joined", Input: Delimited, Flags: Ordered | Unbounded})},
	{Name: "array_agg", signatures: []string{"(anynonarray) anyarray"}, Final: state(State{Name: "elements", Kind: Elements, Flags: Ordered | KeepsNulls})},
	{Name: "percentile_cont", signatures: []string{"(float8, float8) float8"}, Final: percentile("accum.Lerp"), Traits: OrderedSet},
	{Name: "percentile_cont", signatures: []string{"(float8, interval) interval"}, Final: percentile("datetime.LerpInterval"), Traits: OrderedSet},
	{Name: "percentile_disc", signatures: []string{"(float8, anyelement) anyelement"}, Final: percentile(""), Traits: OrderedSet | PicksInput},
},
	forExactTypes(Aggregate{Name: "avg", MinRows: 1}, func(sum Term) Term {
		return apply("numeric.Div", sum, apply("numeric.FromInt", rowCount))
	}),
	variance("var_samp", "variance", true, false),
	variance("var_pop", "", false, false),
	variance("stddev_samp", "stddev", true, true),
	variance("stddev_pop", "", false, true),
)

// forExactTypes gives an aggregate an overload for each type whose sum is an exact numeric.
func forExactTypes(a Aggregate, final func(sum Term) Term) []*Aggregate {
	overload := func(types string, sum Term) *Aggregate {
		a.signatures, a.Final, a.Count = each("(%s) numeric", types), final(sum), rowCount
		return new(a)
	}
	return []*Aggregate{overload("int2 int4", apply("numeric.FromInt", smallSum)), overload("int8", bigSum), overload("numeric", numericSum)}
}

func variance(name, alias string, sample, root bool) []*Aggregate {
	a := Aggregate{Name: name, alias: alias, MinRows: 1}
	if sample {
		a.MinRows = 2
	}
	exact := forExactTypes(a, func(sum Term) Term {
		return apply("numeric.Variance", rowCount, sum, squareSum, Term{Flag: sample}, Term{Flag: root})
	})
	a.signatures, a.Count, a.Final = ofFloats, moments.method("Count"), moments.method("Variance", Term{Flag: sample}, Term{Flag: root})
	return append(exact, &a)
}
