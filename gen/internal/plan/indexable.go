package plan

import "github.com/pgspecialize/specialize/gen/internal/ir"

// This file finds what a scan tells its source about the columns that an index may
// be on. Whether there is one, and whether it pays, is known only at run time.

// KeyRestrictions returns what a scan's filters say of such columns, besides what its Restriction does.
func (p *Plan) KeyRestrictions(s *Scan) (found []*Restriction) {
	partitioned, keys := partitionKeys{}, partitionKeys{}
	if s.Restriction != nil {
		partitioned.add(s.Table)
	}
	for _, c := range s.Columns {
		keys[c.Stored.Name] = isIndexable(c) && !partitioned[c.Stored.Name]
	}
	for _, e := range s.Filters {
		if r := keys.restriction(e, maxRestrictionDepth); r != nil && r.Op != ir.IsNull {
			if e.Op == ir.In {
				r.Search = p.SearchFor(e) // so that the filter's set serves for both
			}
			found = append(found, r)
		}
	}
	return found
}

func isIndexable(c *ir.Column) bool { return c.Stored != nil && !c.Stored.System && c.Type.HasKeys() }

// SoughtKey is a key of a join, whose values on the build side are all that a scan need read of a column.
type SoughtKey struct {
	Join   *Join
	Key    int // in Join.Keys
	Column string
}

// SoughtKeys returns those of a scan's join filters.
func (s *Scan) SoughtKeys() (sought []SoughtKey) {
	for _, filter := range s.JoinFilters {
		for i, key := range filter.Keys {
			if column := bare(key); column.Op == ir.Ref && isIndexable(column.Column) && key.Type.HasKeys() {
				sought = append(sought, SoughtKey{filter.Join, i, column.Column.Stored.Name})
			}
		}
	}
	return sought
}

// IsSought reports whether any scan has a SoughtKey for a key of a join.
func (p *Plan) IsSought(j *Join, key int) (sought bool) {
	walk(p.Root, func(n Node) {
		if s, ok := n.(*Scan); ok {
			for _, k := range s.SoughtKeys() {
				sought = sought || k.Join == j && k.Key == key
			}
		}
	})
	return sought
}
