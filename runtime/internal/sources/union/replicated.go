package union

import (
	"context"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Replicated returns those of a query's tables that are read from the first shard alone, given the names of --replicated.
func Replicated(ctx context.Context, first Shard, names []string, tables []table.Name) ([]table.Name, error) {
	if len(names) == 0 {
		return nil, nil
	}
	return ask(ctx, first, func(source table.Source) ([]table.Name, error) {
		copies, err := findReplicas(ctx, source, names)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(slices.Clone(tables), copies.lacks), copies.check(tables)
	})
}

// replicas are the tables that every shard has a copy of.
type replicas struct {
	tables map[table.Name]bool // with their descendants
	below  map[table.Name][]table.Name
}

func (r replicas) lacks(name table.Name) bool { return !r.tables[name] }

func findReplicas(ctx context.Context, first table.Source, names []string) (replicas, error) {
	r := replicas{map[table.Name]bool{}, map[table.Name][]table.Name{}}
	if len(names) == 0 {
		return r, nil
	}
	listed, err := first.Tables(ctx)
	if err != nil {
		return r, err
	}
	for _, t := range listed {
		r.below[t.Name] = t.Children
	}
	for _, given := range names {
		name, err := tableNamed(given, listed)
		if err != nil {
			return r, fmt.Errorf("--replicated %s: %w", given, err)
		}
		for _, member := range r.family(name) {
			r.tables[member] = true
		}
	}
	return r, nil
}

// tableNamed takes a name as it is written, since a shell has usually eaten the quotes, or else as SQL reads it.
func tableNamed(given string, listed []table.Listed) (table.Name, error) {
	var exact, read []table.Name
	var known []string
	tokens := sqltext.NewCursor(given)
	parsed := tokens.Name()
	for _, t := range listed {
		known = append(known, t.Name.Table, t.Name.String())
		if given == t.Name.Table || given == t.Name.String() {
			exact = append(exact, t.Name)
		} else if len(tokens) == 0 && parsed.Name == t.Name.Table && (parsed.Schema == "" || parsed.Schema == t.Name.Schema) {
			read = append(read, t.Name)
		}
	}
	if exact == nil {
		exact = read
	}
	slices.Sort(known)
	switch len(exact) {
	case 0:
		return table.Name{}, fmt.Errorf("there is no such table%s", suggest.Hint(given, known))
	case 1:
		return exact[0], nil
	}
	return table.Name{}, fmt.Errorf("that may be %s or %s: give its schema too", exact[0], exact[1])
}

// family returns a table and its descendants.
func (r replicas) family(root table.Name) []table.Name {
	return table.Family(root, func(name table.Name) []table.Name { return r.below[name] })
}

// check refuses a table of which only a part is replicated. Other shards may keep those rows in any partition.
func (r replicas) check(tables []table.Name) error {
	for _, name := range tables {
		for _, member := range r.family(name) {
			if r.lacks(name) && !r.lacks(member) {
				return fmt.Errorf("%s is replicated, but is a part of %s, which is not: name that with --replicated too, or query the parts", member, name)
			}
		}
	}
	return nil
}
