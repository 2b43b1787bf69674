package numeric

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// Type describes numeric.
var Type = &codec.Type[Value]{
	Info:  typeinfo.Of(sqltype.Numeric),
	Parse: parse, Append: appendText, AppendJSON: appendJSON,
	Receive: receive, Load: load, Store: store,
	Fit: fit, Compare: Compare, Hash: Hash,
}
