package builtin

import "slices"

// tables lists every table of functions, operators and casts.
var tables = [][]row{
	intRows,
	floatRows,
	arithCastRows,
	numericRows,
	moneyRows,
	datetimeCasts,
	datetimeOperators,
	datetimeFunctions,
	textRows,
	patternRows,
	byteaRows,
	inetRows,
	arrayRows,
	rangeRows,
	domainRows,
	jsonRows,
	jsonBuilders,
	jsonExpanders,
	pathRows,
	jsonSyntaxRows,
	setRows,
	limitRows,
	variadicRows,
	bitRows,
	systemRows,
	citextRows,
	hstoreRows,
	ltreeRows,
	volatileRows,
	uuidRows,
	mathsRows,
	enumRows,
	overlapsRows,
	inRangeRows,
}

// allAggregates joins every table of aggregates.
var allAggregates = slices.Concat(
	aggregates,
	jsonAggregates(),
	rangeAggregates(),
)

// preparedTables lists every table of prepared types.
var preparedTables = [][]preparedRow{
	numericPrepared,
	datetimePrepared,
	patternTypes,
	pathPrepared,
}
