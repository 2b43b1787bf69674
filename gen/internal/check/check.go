// Package check turns queries into ir, or says why it cannot.
//
// It follows PostgreSQL 18's analysis: the same result names and types, and the
// same words for an error. What the server would accept but generated code
// could not answer exactly is refused by name.
package check

import (
	"errors"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// Options describe the sources that the queries will read, and which queries are wanted.
type Options struct {
	// StoredGenerated says that the sources hold the values of stored generated
	// columns, as heap files do and dumps do not.
	StoredGenerated bool
	// Skip names queries for Files to leave out.
	Skip []string
	// PassOver, if not nil, hears of each statement that Files leaves out because it writes.
	PassOver func(*ir.Query)
}

// Files checks files of queries that are annotated as for sqlc. It returns the
// sound ones, and the errors of the others joined.
func Files(cat *catalog.Catalog, files []*diag.File, options Options) ([]*ir.Query, error) {
	var queries []*ir.Query
	var errs []error
	named := map[string]diag.Pos{}
	for _, statement := range slices.Concat(mapped(files, sqlparse.Split)...) {
		query, returnsRows, err := annotated(statement)
		if err == nil && slices.Contains(options.Skip, query.Name) {
			continue
		}
		if tree := parseAlone(statement); err == nil && tree != nil && (!returnsRows || writes(tree)) {
			if options.PassOver != nil {
				options.PassOver(query)
			}
			continue
		}
		if err == nil && query.Name == "" {
			err = query.Pos.Errorf(`the query has no name: put "-- name: GoName :many" before it`)
		}
		if first, taken := named[query.Name]; taken && err == nil {
			err = query.Pos.Errorf("query %s is already defined at %s", query.Name, first)
		} else if err == nil {
			named[query.Name] = query.Pos
		}
		err = errors.Join(err, fill(query, cat, statement, options))
		if err != nil {
			errs = append(errs, err)
			continue
		}
		queries = append(queries, query)
	}
	return queries, errors.Join(errs...)
}

// Statement checks a file that holds one bare SELECT, and names it Query.
func Statement(cat *catalog.Catalog, file *diag.File, options Options) (*ir.Query, error) {
	statements := sqlparse.Split(file)
	if len(statements) == 0 {
		return nil, file.At(0).Errorf("the query is empty")
	}
	if len(statements) > 1 {
		return nil, statements[1].Pos.Errorf("only one statement may be given")
	}
	query := &ir.Query{Name: "Query", Pos: statements[0].Pos}
	if err := fill(query, cat, statements[0], options); err != nil {
		return nil, err
	}
	return query, nil
}

// Parse returns the trees of those of a file's statements that parse.
func Parse(file *diag.File) (trees []*pgquery.Node) {
	for _, statement := range sqlparse.Split(file) {
		if tree := parseAlone(statement); tree != nil {
			trees = append(trees, tree)
		}
	}
	return trees
}

// parseAlone returns a statement's tree, or nil if it has a syntax error.
func parseAlone(statement sqlparse.Statement) *pgquery.Node {
	statement.Text = new(parameters).hideNames(statement)
	tree, _, _ := statement.Parse()
	return tree
}

// Describe returns the columns of a view, as a table made from it would have them.
func Describe(cat *catalog.Catalog, view *catalog.Table) (columns []*catalog.Column, err error) {
	root := &scope{checker: newChecker(cat, Options{StoredGenerated: true})}
	root.declaring = true
	errs := attempt(func() {
		columns = mapped(root.view(view.Pos, view).fields, func(f field) *catalog.Column {
			t := f.value.Type
			return &catalog.Column{Name: f.name, Type: t, Storage: t.Storage(), Collation: f.value.Collation}
		})
	})
	return columns, errors.Join(errs...)
}

// fill checks a statement and completes its query.
func fill(query *ir.Query, cat *catalog.Catalog, statement sqlparse.Statement, options Options) error {
	query.SQL = statement.Text
	c := newChecker(cat, options)
	statement.Text = c.params.hideNames(statement)
	tree, origin, err := statement.Parse()
	if err != nil {
		return err
	}
	root := &scope{checker: c, origin: origin, start: query.Pos}
	return errors.Join(attempt(func() {
		result := root.subquery(tree)
		query.Root = result.node
		each(result.fields, func(f field) {
			query.Output = append(query.Output, ir.Output{Name: f.name, Column: f.read(c.pos(f.value)).Column})
		})
		query.Params, query.ViewReads, query.Warnings = c.params.list(query.Pos, paramHints(tree)), c.viewReads, c.warnings
		query.Embeds = c.outputEmbeds(tree.GetSelectStmt())
	})...)
}
