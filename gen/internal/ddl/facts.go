package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// facts returns what the statements show of each relation, under what a source has added.
func (b *builder) facts() (all facts.Database, known bool) {
	if b.added != nil && b.added.Whole {
		return *b.added, true
	}
	added := map[catalog.Name]facts.Relation{}
	if b.added != nil {
		all.Name, all.CharBytes = b.added.Name, b.added.CharBytes
		for _, r := range b.added.Relations {
			added[r.Name] = r
		}
	}
	for _, name := range b.catalog.Relations.Names() {
		table := b.catalog.Relations[name]
		if b.tables[table].abridged {
			return all, false
		}
		all.Relations = append(all.Relations, b.relationFacts(table, added[name], all.CharBytes))
	}
	return all, true
}

func (b *builder) relationFacts(table *catalog.Table, added facts.Relation, charBytes int) facts.Relation {
	state, kind, columns := b.tables[table], facts.Table, table.Columns
	switch {
	case table.View != nil:
		kind, columns = facts.View, b.describeView(table)
	case state.view != nil:
		kind = facts.Materialized
	case state.foreign:
		kind = facts.Foreign
	}
	r := facts.Relation{
		Name: catalog.Name{Schema: table.Schema, Name: table.Name}, Complete: len(columns) > 0 || table.View == nil && table.Unusable == "",
		Values: facts.Values{"table_type": kind, "user_defined_type_schema": "", "user_defined_type_name": ""},
	}
	for _, row := range b.rows {
		if slices.Contains(b.tables[row].typed, table) {
			r.Values["user_defined_type_schema"], r.Values["user_defined_type_name"] = row.Schema, row.Name
		}
	}
	maps.Copy(r.Values, added.Values)
	for i, column := range columns {
		if column.Dropped {
			continue
		}
		v := b.columnFacts(column, charBytes)
		v["column_name"], v["ordinal_position"] = column.Name, strconv.Itoa(i+1)
		if kind == facts.View {
			v["column_default"] = ""
			v.SetIdentity("")
		}
		if at := slices.IndexFunc(added.Columns, func(other facts.Values) bool { return other["column_name"] == column.Name }); at >= 0 {
			maps.Copy(v, added.Columns[at])
		}
		v.SetGenerated(column.Generated != nil)
		r.Columns = append(r.Columns, v)
	}
	return r
}

// describeView returns a view's columns, without types if its query is not supported, or none if even their names are not known.
func (b *builder) describeView(view *catalog.Table) (columns []*catalog.Column) {
	if b.Describe != nil {
		if described, err := b.Describe(b.catalog, view); err == nil {
			return described
		}
	}
	names, complete := b.viewColumns(view)
	if !complete || slices.Contains(names, "") {
		return nil
	}
	for _, name := range names {
		columns = append(columns, &catalog.Column{Name: name})
	}
	return columns
}

func (b *builder) columnFacts(column *catalog.Column, charBytes int) facts.Values {
	v, state := facts.Values{}, b.columns[column]
	if column.Type == (sqltype.Type{}) {
		return v
	}
	t := facts.Type{Name: typeName(column.Type), Array: column.Type.Array, Modifier: column.Type.Modifier}
	required := column.NotNull || state != nil && state.markedNotNull
	switch {
	case state == nil || state.userType == nil || !state.userType.Domain:
	case t.Array && !state.userType.Type.Array:
		t.Name = state.userType.Name
	default:
		t.Domain, required = state.userType.Name, required || state.userType.NotNull
		if base := b.bases[state.userType]; base != nil && base.Domain {
			t.Name, t.Array = base.Name, t.Array && !base.Type.Array
		}
	}
	if t.Array {
		t.Name.Name = "_" + t.Name.Name
	}
	v.SetType(t, charBytes)
	v["is_nullable"] = facts.YesOrNo(!required)
	if column.Collation == (catalog.Collation{}) {
		v["collation_schema"], v["collation_name"] = "", ""
	}
	if state == nil || state.userType == nil && state.fromQuery {
		b.doubtDomains(v, column.Type)
	}
	return v
}

// doubtDomains forgets what would differ if a query's column, of which only the base type is known, had a domain.
func (b *builder) doubtDomains(v facts.Values, t sqltype.Type) {
	for _, domain := range b.catalog.Types {
		if !domain.Domain || domain.Type.Element() != t.Element() {
			continue
		}
		delete(v, "domain_schema")
		delete(v, "domain_name")
		if domain.NotNull {
			delete(v, "is_nullable")
		}
		if base := b.bases[domain]; base != nil && base.Domain || t.Array {
			clear(v)
		}
	}
}

func typeName(t sqltype.Type) catalog.Name {
	if t.Def != nil {
		return catalog.Name{Schema: cmp.Or(t.Def.Schema, "public"), Name: t.Def.Name}
	}
	return catalog.Name{Schema: sqltext.Catalog, Name: t.Kind.Describe().Name}
}
