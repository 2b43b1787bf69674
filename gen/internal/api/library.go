package api

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/emit"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// library writes a package for users to call.
type library struct {
	*writer
	schemaNames claims
	records     map[*catalog.Table]rowType
	composites  map[*sqltype.Def]composite
}

// Library returns the files of a package with a function for each query, and a
// row type, a scanner and a constructor for each table.
func Library(p Package, tables []Table) (map[string][]byte, error) {
	l := &library{newWriter(p), claims{}, map[*catalog.Table]rowType{}, map[*sqltype.Def]composite{}}
	if err := l.checkQueryNames(l.claimSchemaNames(tables)); err != nil {
		return nil, err
	}
	for _, def := range l.enums() {
		l.declareEnum(def)
	}
	for _, table := range tables {
		l.declareTable(table)
	}
	fileNames := claims{}
	for _, pl := range p.Queries {
		fileNames.add(fileClaim(pl.Query))
	}
	for _, pl := range p.Queries {
		l.declareQuery(l.newFile("specialize.query."+fileNames.settled(fileClaim(pl.Query))+".go"), pl)
	}
	return l.render()
}

// checkQueryNames reports clashes, which unlike the schema's the user can easily mend.
func (l *library) checkQueryNames(owners map[string]string) error {
	var errs []error
	for _, pl := range l.Queries {
		query := pl.Query
		for _, name := range []string{functionName(query), functionName(query) + "Row"} {
			if owner, taken := owners[name]; taken {
				errs = append(errs, query.Pos.Errorf("query %s needs the Go name %s, which %s has: rename the query", query.Name, name, owner))
				break
			}
			owners[name] = "query " + query.Name
		}
	}
	l.names.Reserve(slices.Collect(maps.Keys(owners))...)
	return errors.Join(errs...)
}

func (l *library) declareQuery(file *gocode.File, pl *plan.Plan) {
	name := functionName(pl.Query)
	row := l.declareRow(file, name+"Row is a row of the result of "+name+".", name+"Row", rowFields(pl), pl.Query.Embeds...)
	doc := name + " runs this query each time that its result is ranged over. An error ends the rows.\n\n"
	if pl.Query.One {
		doc = name + " returns the first row of this query, or run.ErrNoRows.\n\n"
	}
	if pl.Query.Doc != "" {
		doc = pl.Query.Doc + "\n\n" + doc
	}
	for line := range strings.Lines(pl.Query.SQL) {
		doc += "\t" + line
	}
	l.declareFunction(file, doc, name, pl, row)
}

// declareFunction declares the function that runs a plan, and after it all that this needs.
func (l *library) declareFunction(file *gocode.File, doc, name string, pl *plan.Plan, row rowType) {
	yield := gocode.Field{Name: "yield", Value: gocode.Signature{Params: gocode.Items(row.typ)}.Type()}
	define := file.LaterFunc(doc, name)
	query := l.emitter.Query(file, gocode.Unexported(name), pl, emit.Consumer{
		Field: yield,
		Row: func(b *gocode.Block, env, yield gocode.Expr, values []emit.Value) {
			l.yieldRow(b, env, yield, row, values)
		},
	})
	params := l.paramsOf(pl.Query)
	signature := gocode.Signature{
		Params:  slices.Concat([]gocode.Field{ctxParam, dbParam}, params, []gocode.Field{optionsParam}),
		Results: []gocode.Expr{row.typ, errorType},
	}
	if !pl.Query.One {
		signature.Results = []gocode.Expr{gocode.Imported("iter", "Seq2").Index(signature.Results...)}
	}
	define(signature, func(b *gocode.Block) {
		body := b.Func(gocode.Signature{Params: []gocode.Field{runParam, yield}}, func(b *gocode.Block) {
			query.Run(b, nameOf(runParam), nameOf(yield), l.convertParams(b, pl.Query, params))
		})
		rows := gocode.Runtime("engine.Rows").Call(nameOf(ctxParam), nameOf(dbParam), query.Needs, nameOf(optionsParam), body)
		if pl.Query.One {
			rows = gocode.Runtime("engine.One").Call(rows)
		}
		b.Return(rows)
	})
}
