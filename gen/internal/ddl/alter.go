package ddl

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/oliphant"
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
)

// passes orders the actions of one ALTER TABLE as the server runs them.
// An action that is not listed shapes nothing.
var passes = map[pgquery.AlterTableType]int{
	pgquery.AlterTableType_AT_DropColumn:      1,
	pgquery.AlterTableType_AT_DropConstraint:  1,
	pgquery.AlterTableType_AT_AlterConstraint: 1,
	pgquery.AlterTableType_AT_DropNotNull:     1,
	pgquery.AlterTableType_AT_DropExpression:  1,
	pgquery.AlterTableType_AT_AlterColumnType: 2,
	pgquery.AlterTableType_AT_AddColumn:       3,
	pgquery.AlterTableType_AT_SetExpression:   4,
	pgquery.AlterTableType_AT_SetNotNull:      4,
	pgquery.AlterTableType_AT_AddConstraint:   4,
	pgquery.AlterTableType_AT_AddInherit:      4,
	pgquery.AlterTableType_AT_DropInherit:     4,
	pgquery.AlterTableType_AT_AttachPartition: 4,
	pgquery.AlterTableType_AT_DetachPartition: 4,
	pgquery.AlterTableType_AT_AddOf:           4,
	pgquery.AlterTableType_AT_DropOf:          4,
}

func (b *builder) alterTable(s *pgquery.AlterTableStmt) error {
	var actions []*pgquery.AlterTableCmd
	for _, node := range s.Cmds {
		if action := node.GetAlterTableCmd(); passes[action.Subtype] != 0 {
			actions = append(actions, action)
		}
	}
	if len(actions) == 0 || s.Objtype == pgquery.ObjectType_OBJECT_INDEX {
		return nil
	}
	slices.SortStableFunc(actions, func(x, y *pgquery.AlterTableCmd) int {
		return cmp.Compare(passes[x.Subtype], passes[y.Subtype])
	})
	table, err := b.relation(s.Relation)
	if err != nil {
		// pg_dump --clean drops constraints before it creates their tables.
		if s.MissingOk || actions[0].Subtype == pgquery.AlterTableType_AT_DropConstraint {
			return nil
		}
		return err
	}
	for _, action := range actions {
		if err := b.alter(table, action, s.Relation); err != nil && table.Unusable == "" {
			return err
		}
	}
	return nil
}

func (b *builder) alter(table *catalog.Table, action *pgquery.AlterTableCmd, relation *pgquery.RangeVar) error {
	switch action.Subtype {
	case pgquery.AlterTableType_AT_AddColumn:
		return b.addColumn(table, action.Def.GetColumnDef(), action.MissingOk)
	case pgquery.AlterTableType_AT_AddConstraint:
		return b.addConstraint(table, action.Def.GetConstraint(), relation.Inh)
	case pgquery.AlterTableType_AT_DropConstraint:
		b.dropConstraint(table, action.Name, relation.Inh)
	case pgquery.AlterTableType_AT_AlterConstraint:
		// One that stops being inherited promises nothing of descendants.
		if c := action.Def.GetAtalterConstraint(); c.AlterInheritability && c.Noinherit {
			b.dropConstraint(table, c.Conname, relation.Inh)
		}
	case pgquery.AlterTableType_AT_AddInherit, pgquery.AlterTableType_AT_DropInherit:
		parent, err := b.relation(action.Def.GetRangeVar())
		if err != nil {
			return err
		}
		if action.Subtype == pgquery.AlterTableType_AT_AddInherit {
			return b.link(parent, table, nil)
		}
		b.unlink(parent, table)
	case pgquery.AlterTableType_AT_AttachPartition, pgquery.AlterTableType_AT_DetachPartition:
		partition := action.Def.GetPartitionCmd()
		child, err := b.relation(partition.Name)
		if err != nil {
			return err
		}
		if partition.Bound != nil {
			return b.link(table, child, partition.Bound)
		}
		b.unlink(table, child)
	case pgquery.AlterTableType_AT_AddOf, pgquery.AlterTableType_AT_DropOf:
		b.setRowType(table, b.rows[b.lookupType(nameOf(action.Def.GetTypeName().GetNames()))])
	default:
		return b.alterColumn(table, action, relation)
	}
	return nil
}

// setRowType makes table follow the attributes of a composite type, or of none.
func (b *builder) setRowType(table, row *catalog.Table) {
	for _, other := range b.rows {
		b.tables[other].typed = without(b.tables[other].typed, table)
	}
	if row != nil && !slices.Contains(b.family(table, true), row) {
		b.tables[row].typed = append(b.tables[row].typed, table)
		for _, column := range table.Columns {
			b.columns[column].local = false
		}
	}
}

func (b *builder) addColumn(table *catalog.Table, def *pgquery.ColumnDef, ifNotExists bool) error {
	if table.Column(def.Colname) != nil {
		if ifNotExists {
			return nil
		}
		return b.errorAt(def.Location, "column %q of relation %q already exists", def.Colname, table.Name)
	}
	if err := b.declareColumn(table, def); err != nil {
		return err
	}
	for _, heir := range b.family(table, true)[1:] {
		if heir.Column(def.Colname) == nil {
			b.copyColumn(heir, table.Column(def.Colname))
		}
	}
	return nil
}

func (b *builder) alterColumn(table *catalog.Table, action *pgquery.AlterTableCmd, relation *pgquery.RangeVar) error {
	column, err := b.column(table, action.Name, relation.Location)
	if err != nil {
		if action.MissingOk {
			return nil
		}
		return err
	}
	recurse := relation.Inh || b.tables[table].typed != nil
	if action.Subtype == pgquery.AlterTableType_AT_DropColumn {
		b.dropColumn(table, column, recurse, action.Behavior == pgquery.DropBehavior_DROP_CASCADE)
		return nil
	}
	b.eachCopy(table, action.Name, recurse, func(member *catalog.Table, column *catalog.Column) {
		switch action.Subtype {
		case pgquery.AlterTableType_AT_AlterColumnType:
			err = b.setType(column, action.Def.GetColumnDef())
		case pgquery.AlterTableType_AT_SetNotNull:
			b.setNotNull(table, column, "")
		case pgquery.AlterTableType_AT_DropNotNull:
			b.dropNotNull(member, column)
		case pgquery.AlterTableType_AT_SetExpression:
			column.Generated = b.syntax(action.Def)
		case pgquery.AlterTableType_AT_DropExpression:
			column.Generated, column.Virtual = nil, false
		}
	})
	return err
}

func (b *builder) dropColumn(table *catalog.Table, column *catalog.Column, recurse, cascade bool) {
	name := column.Name
	*column = catalog.Column{Dropped: true, Storage: column.Storage}
	*b.columns[column] = columnState{}
	b.dropKeys(table, func(k key) bool { return slices.Contains(k.columns, column) })
	for _, other := range table.Columns {
		if other.Generated != nil && len(columnReferences(other.Generated.Node, name)) > 0 {
			b.dropColumn(table, other, recurse, cascade)
		}
	}
	if cascade {
		b.spoilViewsOfColumn(table, column)
	}
	for _, heir := range b.heirs(table) {
		switch inherited := heir.Column(name); {
		case inherited == nil:
		case !recurse:
			b.columns[inherited].local = true
		case !b.columns[inherited].local && !inherits(heir, name):
			b.dropColumn(heir, inherited, recurse, cascade)
		}
	}
}

func (b *builder) renameColumn(table *catalog.Table, s *pgquery.RenameStmt) error {
	if table.View != nil {
		b.renameViewColumn(table, s.Subname, s.Newname)
		return nil
	}
	if _, err := b.column(table, s.Subname, s.Relation.Location); err != nil {
		return err
	}
	if table.Column(s.Newname) != nil {
		return b.errorAt(s.Relation.Location, "column %q of relation %q already exists", s.Newname, table.Name)
	}
	b.eachCopy(table, s.Subname, true, func(member *catalog.Table, column *catalog.Column) {
		column.Name = s.Newname
		for _, other := range member.Columns {
			if other.Generated == nil {
				continue
			}
			for _, reference := range columnReferences(other.Generated.Node, s.Subname) {
				reference.Fields = []*pgquery.Node{oliphant.MakeStrNode(s.Newname)}
			}
		}
	})
	return nil
}
