package declared

import "github.com/pgspecialize/specialize/runtime/internal/table"

// Listed describes the tables for table.Source.Tables. undivided tells of a
// partitioned table whether rows were put into it, and not into its partitions.
func (s *Schema) Listed(undivided func(*Table) bool) (tables []table.Listed) {
	for _, r := range s.Tables() {
		hidden := r.Name.Schema == temporarySchema
		for parent := r.PartitionOf; parent != nil && !hidden; parent = parent.PartitionOf {
			hidden = undivided(parent)
		}
		if hidden {
			continue
		}
		listed := r.Listed(false)
		if r.foreign {
			listed.Kind = table.Foreign
		} else if r.Key != nil && undivided(r) {
			listed.Kind, listed.Children = table.Undivided, nil
		}
		tables = append(tables, listed)
	}
	return tables
}
