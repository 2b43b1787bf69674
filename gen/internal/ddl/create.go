package ddl

import (
	"fmt"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
)

// The bits of TableLikeClause.Options that matter here.
const (
	likeGenerated = 1 << 4
	likeIndexes   = 1 << 6
)

func (b *builder) newTable(name catalog.Name, pos diag.Pos) *catalog.Table {
	table := &catalog.Table{Schema: name.Schema, Name: name.Name, Pos: pos}
	b.tables[table] = &tableState{}
	return table
}

// claim returns a new table that is not yet in the catalog, or nil if the name is taken.
func (b *builder) claim(relation *pgquery.RangeVar, ifNotExists bool) (*catalog.Table, error) {
	name := b.newName(relationName(relation))
	old := b.catalog.Relations[name]
	switch {
	case old == nil:
		return b.newTable(name, b.statement.At(int(relation.Location))), nil
	case ifNotExists:
		return nil, nil
	}
	return nil, b.errorAt(relation.Location, "relation %q already exists", name.Name)
}

func (b *builder) register(table *catalog.Table) {
	b.catalog.Relations[catalog.Name{Schema: table.Schema, Name: table.Name}] = table
}

func (b *builder) createTable(s *pgquery.CreateStmt, foreign bool) error {
	table, err := b.claim(s.Relation, s.IfNotExists)
	if table == nil {
		return err
	}
	b.tables[table].foreign = foreign
	b.register(table)
	if err := b.inheritColumns(table, s); err != nil || table.Unusable != "" {
		return err
	}
	for _, element := range s.TableElts {
		if def := element.GetColumnDef(); def != nil {
			err = b.declareColumn(table, def)
		} else if like := element.GetTableLikeClause(); like != nil {
			err = b.copyLike(table, like)
		}
		if err != nil || table.Unusable != "" {
			return err
		}
	}
	for _, element := range s.TableElts {
		if err := b.addConstraint(table, element.GetConstraint(), true); err != nil {
			return err
		}
	}
	if s.Partspec != nil {
		if err := b.partition(table, s.Partspec); err != nil {
			return err
		}
	}
	return b.readComments(table)
}

// inheritColumns gives a new table the columns of its parents, or of its type.
func (b *builder) inheritColumns(table *catalog.Table, s *pgquery.CreateStmt) error {
	if s.OfTypename != nil {
		name := nameOf(s.OfTypename.Names)
		row := b.rows[b.lookupType(name)]
		if row == nil {
			return b.errorAt(s.OfTypename.Location, "type %q does not exist", name.Name)
		}
		b.tables[row].typed = append(b.tables[row].typed, table)
		b.copyColumns(table, row)
	}
	for _, node := range s.InhRelations {
		parent, err := b.relation(node.GetRangeVar())
		if err != nil {
			return err
		}
		if err := b.link(parent, table, s.Partbound); err != nil {
			return err
		}
		b.copyColumns(table, parent)
	}
	return nil
}

// copyColumns merges the columns of origin into table, and returns the results.
func (b *builder) copyColumns(table, origin *catalog.Table) []*catalog.Column {
	if origin.Unusable != "" || origin.View != nil {
		table.Unusable = fmt.Sprintf("it takes its columns from %q, and those are not known", origin.Name)
	}
	var copies []*catalog.Column
	for _, column := range liveColumns(origin) {
		copies = append(copies, b.copyColumn(table, column))
	}
	return copies
}

func (b *builder) copyColumn(table *catalog.Table, original *catalog.Column) *catalog.Column {
	if merged := table.Column(original.Name); merged != nil {
		merged.NotNull = merged.NotNull || original.NotNull
		return merged
	}
	column, state := *original, *b.columns[original]
	column.Statistics = nil
	state.local = false
	if g := column.Generated; g != nil {
		column.Generated = &catalog.Syntax{Node: proto.CloneOf(g.Node), Origin: g.Origin}
	}
	table.Columns = append(table.Columns, &column)
	b.columns[&column] = &state
	return &column
}

func (b *builder) copyLike(table *catalog.Table, like *pgquery.TableLikeClause) error {
	origin, err := b.relation(like.Relation)
	if err != nil {
		return err
	}
	for _, column := range b.copyColumns(table, origin) {
		b.columns[column].local = true
		if like.Options&likeGenerated == 0 {
			column.Generated, column.Virtual = nil, false
		}
	}
	if like.Options&likeIndexes != 0 {
		b.copyKeys(table, origin)
	}
	return nil
}

// declareColumn adds a column of CREATE TABLE, or refines an inherited one.
func (b *builder) declareColumn(table *catalog.Table, def *pgquery.ColumnDef) (err error) {
	column := table.Column(def.Colname)
	switch {
	case def.TypeName == nil: // in PARTITION OF or OF
		column, err = b.column(table, def.Colname, def.Location)
	case column == nil:
		column = b.newColumn(table, def.Colname)
		err = b.setType(column, def)
	case b.columns[column].local:
		err = b.errorAt(def.Location, "column %q specified more than once", def.Colname)
	default:
		b.columns[column].local = true
	}
	if err != nil {
		return err
	}
	for _, node := range def.Constraints {
		b.constrainColumn(table, column, node.GetConstraint(), slices.ContainsFunc(def.Constraints, defers))
		if c := node.GetConstraint(); c.GetContype() == pgquery.ConstrType_CONSTR_IDENTITY {
			b.ownSequence(table, column.Name, c.Options)
		}
	}
	if catalog.IsSerial(def.TypeName) {
		b.setNotNull(table, column, "")
		b.ownSequence(table, column.Name, nil)
	}
	return nil
}

func (b *builder) newColumn(table *catalog.Table, name string) *catalog.Column {
	column := &catalog.Column{Name: name}
	table.Columns = append(table.Columns, column)
	b.columns[column] = &columnState{local: true}
	return column
}

func (b *builder) setType(column *catalog.Column, def *pgquery.ColumnDef) error {
	resolved, userType, err := b.resolveType(def.TypeName, def.CollClause)
	if err != nil {
		return err
	}
	column.Type, column.Storage, column.Collation = resolved.Type, resolved.Type.Storage(), resolved.Collation
	b.columns[column].userType, column.Domain = userType, nil
	if userType != nil && userType.Domain {
		column.Domain = userType
	}
	return nil
}

func (b *builder) partition(table *catalog.Table, spec *pgquery.PartitionSpec) error {
	table.Partitioning = &catalog.Partitioning{Strategy: spec.Strategy}
	for _, node := range spec.PartParams {
		part := node.GetPartitionElem()
		var column *catalog.Column
		if part.Name != "" && len(part.Collation) == 0 && len(part.Opclass) == 0 {
			var err error
			column, err = b.column(table, part.Name, part.Location)
			if err != nil {
				return err
			}
		}
		table.Partitioning.Columns = append(table.Partitioning.Columns, column)
	}
	return nil
}
