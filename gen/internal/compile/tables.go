package compile

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/api"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// scannedTables plans a scan of each table that can be read and is not a partition.
func scannedTables(cat *catalog.Catalog) ([]api.Table, error) {
	var tables []api.Table
	for _, table := range cat.Tables() {
		if table.View != nil || table.Bound != nil || !canSelect(cat, table) {
			continue
		}
		query, err := selectFrom(cat, table, slices.DeleteFunc(slices.Clone(table.Columns), func(column *catalog.Column) bool {
			return column.Dropped || column.Type.Holds(sqltype.Opaque) || column.Virtual && !canSelect(cat, table, column)
		}))
		if err != nil {
			return nil, err
		}
		query.Name = "Scan " + table.Name
		read := storedColumns(query.Root)
		pl, err := plan.Build(query, plan.Options{})
		if err != nil {
			return nil, err
		}
		tables = append(tables, api.Table{Table: table, Scan: pl, Read: read})
	}
	return tables, nil
}

func canSelect(cat *catalog.Catalog, table *catalog.Table, columns ...*catalog.Column) bool {
	_, err := selectFrom(cat, table, columns)
	return err == nil
}

func selectFrom(cat *catalog.Catalog, table *catalog.Table, columns []*catalog.Column) (*ir.Query, error) {
	var names []string
	for _, column := range columns {
		names = append(names, sqltext.Quote(column.Name))
	}
	text := "SELECT " + strings.Join(names, ", ") + " FROM " + table.QuotedName()
	return check.Statement(cat, &diag.File{Name: table.Name, Text: text}, check.Options{})
}

// storedColumns returns what the scan under some projections reads.
func storedColumns(node ir.Node) (columns []*catalog.Column) {
	if project, ok := node.(*ir.Project); ok {
		return storedColumns(project.Input)
	}
	for _, column := range node.(*ir.Scan).Columns {
		columns = append(columns, column.Stored)
	}
	return columns
}
