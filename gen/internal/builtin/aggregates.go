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
	pairs       = state(State{Name: "pairs", Kind: Accumulator, Go: "accum.Regression", Flags: Rounds})
	least       = state(State{Name: "min", Kind: Least})
	greatest    = state(State{Name: "max", Kind: Greatest})
)

func sumBy(add string, flags StateFlags) Term {
	return state(State{Name: "sum", Kind: Fold, Go: add, Flags: flags})
}

func percentile(kind StateKind, interpolate string) Term {
	return state(State{Name: "percentile", Kind: kind, Go: interpolate, Flags: Ordered})
}

// The aggregates that the generator itself makes calls of.
var (
	Count = &Aggregate{Name: "count", signatures: []string{"() int8", "(anyelement) int8"}, Final: rowCount, Traits: CountsRows}
	// AnyValue is the first value that is not NULL. Unlike a query's any_value, it ignores a subquery's order.
	AnyValue = &Aggregate{Name: "any_value", Final: state(State{Name: "any", Kind: First})}
	// CountPeerGroups, with DISTINCT, counts the different rows of arguments, NULLs and all.
	CountPeerGroups = &Aggregate{Name: "count", Final: state(State{Name: "count", Kind: RowCount, Flags: Ordered | KeepsNulls}), Traits: CountsRows}
)

var (
	orderedTypes = each("(%[1]s) %[1]s", "int2 int4 int8 float4 float8 numeric money oid text bpchar bytea "+
		"date time timetz timestamp timestamptz interval inet citext tid xid8 pg_lsn anyenum anyarray record")
	ofIntegers = each("(%[1]s) %[1]s", "int2 int4 int8")
	ofFloats   = each("(%s) float8", "float4 float8")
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
	{Name: "array_agg", signatures: []string{"(anyarray) anyarray"}, Final: apply("array.Aggregate", Term{Env: true}, Term{Parts: true},
		state(State{Name: "arrays", Kind: Appended, Go: "array.Accumulate", Flags: Ordered | KeepsNulls}))},
	{Name: "percentile_cont", signatures: []string{"(float8, float8) float8"}, Final: percentile(Rank, "accum.Lerp"), Traits: OrderedSet},
	{Name: "percentile_cont", signatures: []string{"(float8, interval) interval"}, Final: percentile(Rank, "datetime.LerpInterval"), Traits: OrderedSet},
	{Name: "percentile_disc", signatures: []string{"(float8, anyelement) anyelement"}, Final: percentile(Rank, ""), Traits: OrderedSet | PicksInput},
	{Name: "percentile_cont", signatures: []string{"(float8[], float8) float8[]"}, Final: percentile(Ranks, "accum.Lerp"), Traits: OrderedSet},
	{Name: "percentile_cont", signatures: []string{"(float8[], interval) interval[]"}, Final: percentile(Ranks, "datetime.LerpInterval"), Traits: OrderedSet},
	{Name: "percentile_disc", signatures: []string{"(float8[], anyelement) anyarray"}, Final: percentile(Ranks, ""), Traits: OrderedSet},
	{Name: "mode", signatures: []string{"(anyelement) anyelement"}, Final: state(State{Name: "mode", Kind: Commonest, Flags: Ordered}), Traits: OrderedSet | PicksInput},
	{Name: "any_value", signatures: []string{"(anyelement) anyelement"}, Final: state(State{Name: "any", Kind: First, Flags: Ordered})},
	{Name: "bit_and", signatures: ofIntegers, Final: state(State{Name: "and", Kind: Fold, Go: "arith.And"}), Traits: IgnoresDuplicates},
	{Name: "bit_or", signatures: ofIntegers, Final: state(State{Name: "or", Kind: Fold, Go: "arith.Or"}), Traits: IgnoresDuplicates},
	{Name: "bit_xor", signatures: ofIntegers, Final: state(State{Name: "xor", Kind: Fold, Go: "arith.Xor"})},
	{Name: "regr_count", signatures: []string{"(float8, float8) int8"}, Final: rowCount, Traits: CountsRows},
	ofPairs("regr_avgx", pairs.method("MeanX"), pairs.method("Count"), 1),
	ofPairs("regr_avgy", pairs.method("MeanY"), pairs.method("Count"), 1),
	ofPairs("regr_sxx", pairs.method("SquaresX"), pairs.method("Count"), 1),
	ofPairs("regr_syy", pairs.method("SquaresY"), pairs.method("Count"), 1),
	ofPairs("regr_sxy", pairs.method("Products"), pairs.method("Count"), 1),
	ofPairs("covar_pop", pairs.method("Covariance", Term{Flag: false}), pairs.method("Count"), 1),
	ofPairs("covar_samp", pairs.method("Covariance", Term{Flag: true}), pairs.method("Count"), 2),
	ofPairs("regr_slope", pairs.method("Slope"), pairs.method("Distinguished", Term{Flag: false}), 2),
	ofPairs("regr_intercept", pairs.method("Intercept"), pairs.method("Distinguished", Term{Flag: false}), 2),
	ofPairs("regr_r2", pairs.method("Determination"), pairs.method("Distinguished", Term{Flag: false}), 2),
	ofPairs("corr", pairs.method("Correlation"), pairs.method("Distinguished", Term{Flag: true}), 2),
},
	forExactTypes(Aggregate{Name: "avg", MinRows: 1}, func(sum Term) Term {
		return apply("numeric.Div", sum, apply("numeric.FromInt", rowCount))
	}),
	variance("var_samp", "variance", true, false),
	variance("var_pop", "", false, false),
	variance("stddev_samp", "stddev", true, true),
	variance("stddev_pop", "", false, true),
)

func ofPairs(name string, final, count Term, minRows int) *Aggregate {
	return &Aggregate{Name: name, signatures: []string{"(float8, float8) float8"}, Final: final, Count: count, MinRows: minRows}
}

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
