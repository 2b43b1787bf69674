// Package deparse describes a database for package schema, turning the node
// trees in its catalogs back into SQL.
//
// Every cast is written out and every column is qualified, so the text means
// what the tree does. Whatever cannot be written exactly is refused by name.
package deparse

import (
	"sync"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/constant"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/nodetree"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

type node = nodetree.Node

// deparser holds what all the trees of one database share.
type deparser struct {
	catalog   *syscat.Catalog
	constants *constant.Reader
	result    schema.Database

	// Each of these reads its catalog on first use.
	functions, operators func() map[uint32]sqltext.Name
	collations           func() map[uint32]*schema.Collation
	generations          func() map[syscat.ColumnID]string
	unvalidated          func() map[syscat.ColumnID]bool
	viewQueries          func() map[uint32]string
	userFunctions        func() map[uint32]*syscat.Function

	// These describe the tree being written.
	views          []*syscat.Class // that it reads
	depth, written int
}

// Database returns the users' tables, types and views.
func Database(catalog *syscat.Catalog) (*schema.Database, error) {
	d := newDeparser(catalog)
	return fault.Try(func() *schema.Database {
		d.result.Enums, d.result.SearchPath = catalog.Enums(), catalog.SearchPath
		d.addTypes()
		d.addFunctions()
		added := map[*syscat.Class]bool{}
		for _, class := range catalog.Relations {
			switch class.Kind {
			case syscat.View:
				d.addView(class, added)
			case syscat.Sequence:
				d.result.Sequences = append(d.result.Sequences, class.Name)
			default:
				d.result.Tables = append(d.result.Tables, d.table(class))
			}
		}
		return &d.result
	})
}

func newDeparser(c *syscat.Catalog) *deparser {
	return &deparser{
		catalog: c, constants: constant.NewReader(c, printerOf),
		userFunctions: sync.OnceValue(c.UserFunctions),
		functions:     sync.OnceValue(c.Functions), operators: sync.OnceValue(c.Operators),
		collations: sync.OnceValue(c.Collations), generations: sync.OnceValue(c.Generations),
		unvalidated: sync.OnceValue(c.UnvalidatedNotNulls), viewQueries: sync.OnceValue(c.ViewQueries),
	}
}

// addView adds a view after those that it reads.
func (d *deparser) addView(class *syscat.Class, added map[*syscat.Class]bool) {
	if added[class] {
		return
	}
	added[class] = true
	view := schema.View{Name: class.Name}
	query, ok := d.write(d.viewQueries()[class.OID], d.view)
	view.Query = query
	if ok {
		for _, a := range class.Attributes {
			view.Columns = append(view.Columns, a.Name)
		}
	} else {
		view.Query = "SELECT " + query
	}
	for _, other := range d.views {
		d.addView(other, added)
	}
	d.result.Views = append(d.result.Views, view)
}

func (d *deparser) view(actions *node) string {
	return (&scope{deparser: d}).query(at(actions.Items(), 0))
}

// write returns what a writer makes of a tree, or else an expression that says why it could not.
func (d *deparser) write(tree string, writer func(*node) string) (sql string, ok bool) {
	d.views, d.depth, d.written = nil, 0, 0
	root, err := nodetree.Parse(tree)
	if err == nil {
		sql, err = fault.Try(func() string { return writer(root) })
	}
	if err != nil {
		return schema.Unsupported(err.Error()), false
	}
	return sql, true
}

// bounded runs one step of writing. Nodes refer to each other by number, so
// damaged ones could otherwise loop, or multiply without end.
func (d *deparser) bounded(step func(*node) string, n *node) string {
	const maxDepth, maxWritten = 4000, 256 << 20
	d.depth++
	if d.depth > maxDepth || d.written > maxWritten {
		panic(unsupported("a definition of this size"))
	}
	sql := step(n)
	d.depth--
	d.written += len(sql) + 64
	return sql
}

// unsupported returns the error that names a construct.
func unsupported(format string, args ...any) *fault.Error {
	return fault.Newf(fault.FeatureNotSupported, format, args...)
}

// at is indexing that a damaged tree cannot take out of range.
func at[T any](items []T, index int) T {
	if index < 0 || index >= len(items) {
		panic(unsupported("a definition that is damaged or of an unknown form"))
	}
	return items[index]
}

func each[T any](items []T, write func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return texts
}
