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
	rows := make([]rowType, len(p.Queries))
	for i, pl := range p.Queries {
		rows[i] = l.declareQuery(l.newFile("specialize.query."+fileNames.settled(fileClaim(pl.Query))+".go"), pl)
	}
	for i, pl := range p.Staged {
		l.declareTransform(l.newFile("specialize.beam."+fileNames.settled(fileClaim(pl.Query))+".go"), pl, rows[i])
	}
	return l.render()
}

// checkQueryNames reports clashes, which unlike the schema's the user can easily mend.
func (l *library) checkQueryNames(owners map[string]string) error {
	var errs []error
	for _, pl := range l.Queries {
		query := pl.Query
		names := []string{functionName(query), functionName(query) + "Row"}
		if l.Staged != nil {
			names = append(names, transformName(query))
		}
		for _, name := range names {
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

func (l *library) declareQuery(file *gocode.File, pl *plan.Plan) rowType {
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
	return row
}

// declareFunction declares the function that runs a plan, and after it all that this needs.
func (l *library) declareFunction(file *gocode.File, doc, name string, pl *plan.Plan, row rowType) {
	define := file.LaterFunc(doc, name)
	yield, query := l.emitRows(file, name, pl, row)
	params := l.paramsOf(pl.Query)
	signature := gocode.Signature{
		Params:  slices.Concat([]gocode.Field{ctxParam, dbParam}, params, []gocode.Field{optionsParam}),
		Results: []gocode.Expr{row.typ, errorType},
	}
	if !pl.Query.One {
		signature.Results = []gocode.Expr{gocode.Imported("iter", "Seq2").Index(signature.Results...)}
	}
	define(signature, func(b *gocode.Block) {
		rows := rowsOf(b, query, yield, func(b *gocode.Block) []emit.Value { return l.convertParams(b, pl.Query, params) })
		if pl.Query.One {
			rows = gocode.Runtime("engine.One").Call(rows)
		}
		b.Return(rows)
	})
}

// emitRows emits a plan that passes its rows to a function, and returns the parameter for that.
func (l *library) emitRows(file *gocode.File, name string, pl *plan.Plan, row rowType) (yield gocode.Field, _ *emit.Query) {
	yield = gocode.Field{Name: "yield", Value: gocode.Signature{Params: gocode.Items(row.typ)}.Type()}
	return yield, l.emitter.Query(file, gocode.Unexported(name), pl, emit.Consumer{
		Field: yield,
		Row: func(b *gocode.Block, env, yield gocode.Expr, values []emit.Value) {
			l.yieldRow(b, env, yield, row, values)
		},
	})
}

// rowsOf returns the sequence of such a query's rows.
func rowsOf(b *gocode.Block, query *emit.Query, yield gocode.Field, params func(*gocode.Block) []emit.Value) gocode.Expr {
	body := b.Func(gocode.Signature{Params: []gocode.Field{runParam, yield}}, func(b *gocode.Block) {
		query.Run(b, nameOf(runParam), nameOf(yield), params(b))
	})
	return gocode.Runtime("engine.Rows").Call(nameOf(ctxParam), nameOf(dbParam), query.Needs, nameOf(optionsParam), body)
}
