package builtin

import "slices"

var overlapsRows = []row{
	{"overlaps(time?, time?, time?, time?) bool", "datetime.Overlaps", MayBeNull | NeverFails},
	{"overlaps(timestamp?, timestamp?, timestamp?, timestamp?) bool", "datetime.Overlaps", MayBeNull | NeverFails},
	{"overlaps(timestamptz?, timestamptz?, timestamptz?, timestamptz?) bool", "datetime.Overlaps", MayBeNull | NeverFails},
	{"overlaps(timetz?, timetz?, timetz?, timetz?) bool", "datetime.OverlapsTimeTZ", MayBeNull | NeverFails},
}

// overlapsByLength gives a period a length, which the checker adds to its start.
var overlapsByLength = spell("overlaps", slices.Concat(
	each("(%[1]s, interval, %[1]s, interval) bool", "time timestamp timestamptz"),
	each("(%[1]s, interval, %[1]s, %[1]s) bool", "time timestamp timestamptz"),
	each("(%[1]s, %[1]s, %[1]s, interval) bool", "time timestamp timestamptz"),
)...)
