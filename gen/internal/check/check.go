// Package check turns queries into ir, or says why it cannot.
//
// It follows PostgreSQL 18's analysis: the same result names and types, and the
// same words for an error. What the server would accept but generated code
// could not answer exactly is refused by name.
package check

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// Options describe the sources that the queries will read.
type Options struct {
	// StoredGenerated says that the sources hold the values of stored generated
	// columns, as heap files do and dumps do not.
	StoredGenerated bool
}

// Files checks files of queries that are annotated as for sqlc. It returns the
// sound ones, and the errors of the others joined.
func Files(cat *catalog.Catalog, files []*diag.File, options Options) ([]*ir.Query, error) {
	var queries []*ir.Query
	var errs []error
	named := map[string]diag.Pos{}
	for _, statement := range slices.Concat(mapped(files, sqlparse.Split)...) {
		query, err := annotated(statement)
		if first, taken := named[query.Name]; taken && err == nil {
			err = query.Pos.Errorf("query %s is already defined at %s", query.Name, first)
		} else if err == nil {
			named[query.Name] = query.Pos
		}
		if err = errors.Join(err, fill(query, cat, statement, options)); err != nil {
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
		statement.Text = new(parameters).hideNames(statement)
		if tree, _, err := statement.Parse(); err == nil {
			trees = append(trees, tree)
		}
	}
	return trees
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

var (
	annotation = regexp.MustCompile(`(?s)^(?:--|/\*)\s*name:(.*?)(?:\*/)?$`)
	// Unicode classes take long to compile, and a cached query needs none.
	queryName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL\p{Nd}_]*$`) })
)

// annotated starts a query from the comment that names it.
func annotated(statement sqlparse.Statement) (*ir.Query, error) {
	query := &ir.Query{Pos: statement.Pos}
	for _, comment := range statement.Comments {
		match := annotation.FindStringSubmatch(comment.Text)
		if match == nil {
			continue
		}
		pos, words := statement.Pos.File.At(comment.Start), append(strings.Fields(match[1]), ":many")
		switch {
		case query.Name != "":
			return query, pos.Errorf("query %s must end with a semicolon before the next one is named", query.Name)
		case len(words) > 3 || !queryName().MatchString(words[0]):
			return query, pos.Errorf(`the annotation must have the form "-- name: GoName :many"`)
		case words[1] != ":many" && words[1] != ":one":
			return query, pos.Errorf("%s is not supported: use :many or :one", words[1])
		}
		query.Name, query.One = words[0], words[1] == ":one"
	}
	if query.Name == "" {
		return query, query.Pos.Errorf(`the query has no name: put "-- name: GoName :many" before it`)
	}
	return query, nil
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
		query.Params, query.ViewReads, query.Warnings = c.params.list(query.Pos), c.viewReads, c.warnings
	})...)
}
