package check

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

func requireUsable(pos diag.Pos, table *catalog.Table) {
	if table.Unusable != "" {
		panic(fail(pos, `relation "%s" cannot be read: %s`, table.Name, table.Unusable))
	}
}

func (s *scope) view(pos diag.Pos, view *catalog.Table) (r result) {
	requireUsable(pos, view)
	if s.expanding[view] {
		panic(fail(pos, `infinite recursion detected in rules for relation "%s"`, view.Name))
	}
	s.expanding[view] = true
	defer delete(s.expanding, view)
	defer func(outer *catalog.Table) { s.innermost = outer }(s.innermost)
	s.innermost = view
	what := `view "` + view.Name + `"`
	if errs := attempt(func() { r = s.detached(view.View.Query.Origin).subquery(view.View.Query.Node) }); errs != nil {
		panic(errs.within(pos, what))
	}
	return result{r.node, renamed(pos, what, r.fields, view.View.Aliases)}
}

// family returns a table and, unless only, its descendants.
func family(table *catalog.Table, only bool) []*catalog.Table {
	tables, seen := []*catalog.Table{table}, map[*catalog.Table]bool{table: true}
	for i := 0; i < len(tables) && !only; i++ {
		for _, child := range tables[i].Children {
			if !seen[child] {
				tables, seen[child] = append(tables, child), true
			}
		}
	}
	return tables
}

// scan reads a table, and computes the generated columns that the source may lack.
func (s *scope) scan(pos diag.Pos, table *catalog.Table, alias string, only bool) result {
	s.scans++
	tables := family(table, only)
	for _, member := range tables {
		requireUsable(pos, member)
	}
	if read := (ir.ViewRead{View: s.innermost, Table: table}); read.View != nil && !slices.Contains(s.viewReads, read) {
		s.viewReads = append(s.viewReads, read)
	}
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(column *catalog.Column) bool { return column.Dropped })
	fields := mapped(columns, storedField)
	scan := &ir.Scan{Table: table, Alias: alias, Only: only}
	var computed []ir.Computed
	for i, stored := range columns {
		if fields[i].refusal != nil {
			continue
		}
		column := fields[i].value.Column
		if stored.Generated != nil && (stored.Virtual || !s.options.StoredGenerated) {
			var e *ir.Expr
			errs := attempt(func() { e = s.generated(tables, stored, columns, fields) })
			if errs == nil {
				column.Stored, computed = nil, append(computed, ir.Computed{Column: column, Expr: e})
				continue
			}
			if stored.Virtual {
				fields[i].refusal = func(pos diag.Pos) bailout { return errs.within(pos, `generated column "`+stored.Name+`"`) }
				continue
			}
		}
		scan.Columns = append(scan.Columns, column)
	}
	return result{projected(scan, computed), fields}
}

func storedField(stored *catalog.Column) field {
	column := &ir.Column{Name: stored.Name, Type: stored.Type, Collation: stored.Collation, Stored: stored}
	if column.Collation == defaultCollation {
		column.Collation = typeCollation(column.Type)
	}
	return field{name: stored.Name, value: ir.RefTo(column)}
}

// generated checks a generation expression, which all the tables must share.
func (s *scope) generated(tables []*catalog.Table, column *catalog.Column, columns []*catalog.Column, fields []field) *ir.Expr {
	var inputs []field
	for i, f := range fields {
		if columns[i].Generated == nil {
			inputs = append(inputs, f)
		}
	}
	check := func(table *catalog.Table, syntax *catalog.Syntax) *ir.Expr {
		inner := s.detached(syntax.Origin)
		inner.relations = []relation{{name: table.Name, table: table, fields: inputs}}
		e := inner.in("column generation expressions", syntax.Node)
		return s.cast(s.pos(e), e, column.Type, builtin.Assignment)
	}
	e := check(tables[0], column.Generated)
	for _, child := range tables[1:] {
		if own := child.Column(column.Name); own != nil && own.Generated != nil && !s.same(e, check(child, own.Generated)) {
			panic(refuse(child.Pos, `a different expression in "%s"`, child.Name))
		}
	}
	return e
}
