package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/attach"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Check returns an error if a wanted column of t is not the same in relation, or if that lacks its rows.
// Generated code relies on a type's modifier and an enum's order too.
func (t *Table) Check(relation *Relation, wanted []int) error {
	if relation.Elsewhere != nil {
		return fmt.Errorf("table %s: %w", t.Name, relation.Elsewhere)
	}
	if relation.Columns == nil {
		return nil
	}
	source, _ := attach.Split(t.Name.Schema)
	for _, i := range wanted {
		expected := &t.Columns[i]
		if expected.System {
			continue
		}
		at := slices.IndexFunc(relation.Columns, func(c Column) bool { return c.Name == expected.Name })
		problem := "does not exist in the source"
		if at >= 0 {
			problem = expected.difference(&relation.Columns[at], source != "")
		}
		if problem == "" {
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

func (e *Expected) difference(actual *Column, attached bool) string {
	if e.Type == nil {
		return ""
	}
	info := e.Type.Describe()
	switch {
	case actual.Type != info.Name || actual.Modifier != e.Modifier:
		return fmt.Sprintf("has type %s in the source, but the code was generated for %s",
			typeName(actual.Type, actual.Modifier), typeName(info.Name, e.Modifier))
	case actual.Labels == nil && info.Labels != nil:
		return fmt.Sprintf("has type %s, which the source does not define as an enum (if pg_dump -t left it out, declare it with --schema)", actual.Type)
	case attached: // the generator has just compared them, and may have chosen the main source's wider enum
	case !slices.Equal(actual.Labels, info.Labels):
		return fmt.Sprintf("has the labels %q in the source, but the code was generated for %q", actual.Labels, info.Labels)
	}
	return ""
}

func typeName(name string, modifier int32) string {
	element, isArray := strings.CutSuffix(name, "[]")
	t, _ := sqltype.Builtin(element)
	t.Modifier = modifier
	if isArray {
		return element + t.ModifierSQL() + "[]"
	}
	return element + t.ModifierSQL()
}
