package table

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/heap"
)

// Check returns an error if a wanted column of t is not the same in relation.
// Generated code relies on a type's modifier and an enum's order too.
func (t *Table) Check(relation *Relation, wanted []int) error {
	if relation.Columns == nil {
		return nil
	}
	for _, i := range wanted {
		expected := &t.Columns[i]
		at := slices.IndexFunc(relation.Columns, func(c Column) bool { return c.Name == expected.Name })
		var problem string
		if at < 0 {
			problem = "does not exist in the source"
		} else if problem = expected.difference(&relation.Columns[at]); problem == "" {
			continue
		}
		return fmt.Errorf("column %q of table %s %s: update the schema and generate again", expected.Name, relation.Name, problem)
	}
	return nil
}

// NullViolation returns PostgreSQL's error for a NULL that is given for a NotNull column.
func (e *Expected) NullViolation(table Name) error {
	return fault.Newf(heap.NotNullViolation, `null value in column "%s" of relation "%s" violates not-null constraint`, e.Name, table.Table)
}

func (e *Expected) difference(actual *Column) string {
	if e.Type == nil {
		return ""
	}
	info := e.Type.Describe()
	switch {
	case actual.Type != info.Name || actual.Modifier != e.Modifier:
		return fmt.Sprintf("has type %s in the source, but the code was generated for %s",
			typeName(actual.Type, actual.Modifier), typeName(info.Name, e.Modifier))
	case !slices.Equal(actual.Labels, info.Labels):
		return fmt.Sprintf("has the labels %q in the source, but the code was generated for %q", actual.Labels, info.Labels)
	}
	return ""
}

func typeName(name string, modifier int32) string {
	const varlenaHeader = 4 // which some modifiers count
	bits := modifier - varlenaHeader
	switch {
	case modifier < 0:
		return name
	case name == "numeric":
		return fmt.Sprintf("numeric(%d,%d)", bits>>16, (bits&0x7ff^1024)-1024)
	case name == "varchar" || name == "bpchar":
		return fmt.Sprintf("%s(%d)", name, bits)
	}
	return fmt.Sprintf("%s with type modifier %d", name, modifier)
}
