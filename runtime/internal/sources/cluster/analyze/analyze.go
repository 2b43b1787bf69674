// Package analyze adds statistics to the description of a cluster's tables: those
// that ANALYZE left, or else a sample's. What it cannot read, it leaves out.
package analyze

import (
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/constant"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/v1/datum"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

type analyzer struct {
	catalog *syscat.Catalog
	env     *eval.Env
	tables  map[*syscat.Class]*schema.Table
}

// Tables measures some of a database's tables, in the detail that it asks for.
func Tables(catalog *syscat.Catalog, database *schema.Database, wanted []*schema.Table) {
	a := analyzer{catalog, &eval.Env{Settings: catalog.Settings}, map[*syscat.Class]*schema.Table{}}
	named, classes := map[sqltext.Name]*syscat.Class{}, map[uint32]*syscat.Class{}
	for _, class := range catalog.Relations {
		named[class.Name] = class
	}
	for _, t := range database.Tables {
		a.tables[named[t.Name]] = t
	}
	for _, t := range wanted {
		classes[named[t.Name].OID] = named[t.Name]
	}
	found, _ := fault.Try(func() map[syscat.ColumnID]*syscat.Statistic { return catalog.Statistics(classes) })
	_, samplesAreCheap := catalog.Dir.OnDisk()
	for _, t := range wanted {
		_ = fault.Catch(func() { // a query that reads the table will say what is wrong with it
			if class := named[t.Name]; !a.addStored(class, found) && samplesAreCheap && database.Detail == statistics.Values {
				a.addSampled(class)
			}
		})
	}
}

// addStored reports whether ANALYZE has left anything for a table.
func (a *analyzer) addStored(class *syscat.Class, found map[syscat.ColumnID]*syscat.Statistic) (analyzed bool) {
	rows := 0.0
	for _, member := range family(class) {
		rows += max(float64(member.Rows), 0)
	}
	for i := range class.Attributes {
		s, column := found[syscat.ColumnID{Relation: class.OID, Number: i + 1}], &a.tables[class].Columns[i]
		if s == nil || column.Dropped {
			continue
		}
		measured := &statistics.Column{
			Name: column.Name, Distinct: statistics.CountDistinct(float64(s.Distinct), rows),
			NullShare: float64(s.NullShare), Width: float64(s.Width), Correlation: float64(s.Correlation),
		}
		if statistics.HasValues(column.Type) {
			measured.Common, measured.Bounds = a.texts(column, s.Common), a.texts(column, s.Bounds)
			for _, share := range s.Shares {
				measured.Shares = append(measured.Shares, float64(share))
			}
		}
		column.Statistics, analyzed = measured, true
	}
	return analyzed
}

// texts prints stored values of a column.
func (a *analyzer) texts(column *schema.Column, values []string) (texts []string) {
	printer := constant.Common(column.Type)
	if printer == nil {
		printer = constant.With(datum.Codec(column.Type))
	}
	for _, value := range values {
		texts = append(texts, printer(a.env, value))
	}
	return texts
}

// family returns those of a table and its descendants that have rows of their own.
func family(class *syscat.Class) (members []*syscat.Class) {
	seen := map[*syscat.Class]bool{}
	var add func(*syscat.Class)
	add = func(class *syscat.Class) {
		if seen[class] {
			return
		}
		if seen[class] = true; class.Kind != syscat.PartitionedTable {
			members = append(members, class)
		}
		for _, child := range class.Children {
			add(child)
		}
	}
	add(class)
	return members
}
