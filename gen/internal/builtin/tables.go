package builtin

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
	jsonRows,
	variadicRows,
	volatileRows,
}

// preparedTables lists every table of prepared types.
var preparedTables = [][]preparedRow{
	numericPrepared,
	datetimePrepared,
	patternTypes,
}
