package check

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// tableName is a system column of our own. A regclass is held as a name, which only the source can give an OID.
const tableName = "tableoid::regclass"

var systemColumns = map[string]sqltype.Kind{
	"ctid": sqltype.TID, "xmin": sqltype.XID, "xmax": sqltype.XID, "cmin": sqltype.CID, "cmax": sqltype.CID,
	"tableoid": sqltype.OID, tableName: sqltype.Text, catalog.ShardColumn: sqltype.Text, catalog.ShardHashColumn: sqltype.Int8,
}

// scanned is a table in some level's FROM clause.
type scanned struct {
	owner *scope
	scan  *ir.Scan
	key   []*ir.Column // its primary key
}

// scanned returns what reads a relation, if that is a table.
func (s *scope) scanned(r relation) *scanned {
	if r.unaliased != nil {
		r = *r.unaliased
	}
	if r.scan == nil {
		return nil
	}
	return &scanned{s, r.scan, primaryKey(r.table, r.fields)}
}

// scanUnder returns the scan that is under the projection of any generated columns.
func scanUnder(n ir.Node) *ir.Scan {
	if project, ok := n.(*ir.Project); ok {
		n = project.Input
	}
	scan, _ := n.(*ir.Scan)
	return scan
}

// systemField finds a system column among some of the level's relations.
func (s *scope) systemField(pos diag.Pos, relations []relation, name string) (field, bool) {
	if _, isSystem := systemColumns[name]; !isSystem || name == tableName || name == catalog.ShardHashColumn {
		return field{}, false
	}
	var fields []field
	for _, r := range relations {
		if t := s.scanned(r); t != nil && (!r.joined || len(relations) == 1 || name == catalog.ShardColumn) {
			fields = append(fields, field{name: name, value: ir.RefTo(t.column(name))})
		}
	}
	return findField(pos, fields, name)
}

// column has the scan read a system column, as one more column of its own copy of the table.
func (t *scanned) column(name string) *ir.Column {
	if i := slices.IndexFunc(t.scan.Columns, func(c *ir.Column) bool { return c.Stored.System && c.Name == name }); i >= 0 {
		return t.scan.Columns[i]
	}
	typ := sqltype.Of(systemColumns[name])
	stored := &catalog.Column{Name: name, Type: typ, Storage: typ.Storage(), NotNull: true, System: true}
	column := &ir.Column{Name: name, Type: typ, Stored: stored}
	if !stored.IsShard() { // which no source is asked for
		t.scan.Table = new(*t.scan.Table)
		t.scan.Table.Columns = append(slices.Clip(t.scan.Table.Columns), stored)
	}
	t.scan.Columns = append(t.scan.Columns, column)
	t.owner.sources[column] = source{t.scan.Alias + "." + name, t.key}
	if name == "tableoid" {
		named := t.column(tableName)
		t.owner.sources[named] = source{t.scan.Alias + "." + name, []*ir.Column{column}} // to group by the OID is to group by both
		t.owner.tableNames[column] = named
	}
	return column
}

// ofOneShard guards a value that a table's primary key determines, since that key may repeat in another shard.
func (s *scope) ofOneShard(value *ir.Expr, t *scanned) *ir.Expr {
	hash, args := ir.RefTo(t.column(catalog.ShardHashColumn)), []*ir.Expr{value}
	for _, name := range []string{"min", "max"} {
		call := &ir.AggregateCall{Column: ir.Define("shard", hash).Column, Func: builtin.Must(name, hash.Type).Aggregate, Args: []*ir.Expr{hash}}
		args = append(args, ir.RefTo(s.addCall(call)))
	}
	guarded := s.callNamed(s.pos(value), "of_one_shard", append(args, constant(textType, t.scan.Table.Name))...)
	guarded.Type, guarded.Collation, s.strengths[guarded] = value.Type, value.Collation, s.strengths[value]
	return guarded
}

// tableOfRow checks tableoid::regclass, and returns nil for any other cast.
func (s *scope) tableOfRow(pos diag.Pos, e *ir.Expr, to sqltype.Type) *ir.Expr {
	if e.Op != ir.Ref || s.tableNames[e.Column] == nil || !to.Is(sqltype.Regclass) {
		return nil
	}
	if _, own := s.sources[e.Column]; !own {
		panic(refuse(pos, "the cast of an outer query's tableoid to regclass"))
	}
	return s.callNamed(pos, "named_table", e, s.placed(ir.RefTo(s.tableNames[e.Column]), pos))
}
