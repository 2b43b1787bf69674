package schema

import (
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// ReadBound reads a partition's bound as the server prints it. It returns nil for any other.
func ReadBound(t sqltext.Cursor, key *table.PartitionKey) *table.Bound {
	var bound table.Bound
	var valid bool
	switch {
	case t.Accept("default"):
		bound.Default, valid = true, true
	case key.Strategy == table.ByList && t.Accept("for values in"):
		bound.In = readBoundValues(&t)
		valid = bound.In != nil
	case key.Strategy == table.ByRange && t.Accept("for values from"):
		bound.From = readBoundValues(&t)
		t.Accept("to")
		bound.To = readBoundValues(&t)
		valid = len(bound.From) == len(key.Columns) && len(bound.To) == len(key.Columns)
	case key.Strategy == table.ByHash && t.Accept("for values with"):
		if parts := t.List(); len(parts) == 2 && parts[0].Accept("modulus") && parts[1].Accept("remainder") {
			bound.Modulus, bound.Remainder = int(parts[0].Integer()), int(parts[1].Integer())
			valid = 0 <= bound.Remainder && bound.Remainder < bound.Modulus
		}
	}
	if !valid {
		return nil
	}
	return &bound
}

func readBoundValues(t *sqltext.Cursor) []table.BoundValue {
	var values []table.BoundValue
	for _, element := range t.List() {
		switch token := element[0]; {
		case len(element) > 1:
			return nil
		case token.Is("null"):
			values = append(values, table.BoundValue{Kind: table.Null})
		case token.Is("minvalue"):
			values = append(values, table.BoundValue{Kind: table.MinValue})
		case token.Is("maxvalue"):
			values = append(values, table.BoundValue{Kind: table.MaxValue})
		default:
			values = append(values, table.BoundValue{Text: token.Value()})
		}
	}
	return values
}
