package builtin

// tables lists every table of functions, operators and casts.
var tables = [][]row{datetimeCasts, datetimeOperators, datetimeFunctions, textRows, patternRows, byteaRows, inetRows, arrayRows, jsonRows}

// preparedTables lists every table of prepared types.
var preparedTables = [][]preparedRow{datetimePrepared, patternTypes}
