package builtin

// tables lists every table of functions, operators and casts.
var tables = [][]row{}

// preparedTables lists every table of prepared types.
var preparedTables = [][]preparedRow{}
