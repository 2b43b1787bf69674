package schema

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func (r *relation) readKey(t script.Tokens) *table.PartitionKey {
	key := &table.PartitionKey{Strategy: table.ByRange}
	switch strategy := t.Take(); {
	case strategy.Is("list"):
		key.Strategy = table.ByList
	case strategy.Is("hash"):
		key.Strategy = table.ByHash
	}
	for _, part := range t.List() {
		name := part[0].Text
		if len(part) > 1 || !slices.ContainsFunc(r.columns, func(c column) bool { return c.name == name && !c.collated }) {
			name = ""
		}
		key.Columns = append(key.Columns, name)
	}
	return key
}

func (s *Schema) attach(parent *relation, t script.Tokens) (keep bool, err error) {
	child := s.tables[t.Name()]
	if child == nil {
		return false, nil
	}
	if parent.key == nil || child.parent != nil {
		return false, fmt.Errorf("table %s cannot be a partition of %s", child.name, parent.name)
	}
	child.parent, child.bound = parent, readBound(t, parent.key)
	parent.children = append(parent.children, child)
	return true, nil
}

// ParseBound reads a partition's bound as pg_get_expr writes it, or returns nil.
func ParseBound(sql string, key *table.PartitionKey) *table.Bound {
	return readBound(script.Tokenize(sql), key)
}

// readBound returns nil for a bound that it cannot read, which is then never pruned by.
func readBound(t script.Tokens, key *table.PartitionKey) *table.Bound {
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
			bound.Modulus, bound.Remainder = int(readInteger(parts[0])), int(readInteger(parts[1]))
			valid = 0 <= bound.Remainder && bound.Remainder < bound.Modulus
		}
	}
	if !valid {
		return nil
	}
	return &bound
}

func readBoundValues(t *script.Tokens) []table.BoundValue {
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
			values = append(values, table.BoundValue{Text: token.Text})
		}
	}
	return values
}
