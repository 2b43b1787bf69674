package numeric

import "github.com/pgspecialize/specialize/runtime/v1/codec"

// Type describes numeric.
var Type = &codec.Type[Value]{
	Info:  codec.Info{Name: "numeric", OID: 1700, Length: codec.Varlena, Align: 4},
	Parse: parse, Append: appendText, AppendJSON: appendJSON,
	Receive: receive, Load: load, Store: store,
	Fit: fit, Compare: Compare, Hash: Hash,
}
