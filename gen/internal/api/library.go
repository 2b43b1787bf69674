package api

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/emit"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// library writes a package for users to call.
type library struct {
	*writer
	schemaNames claims
	composites  map[*sqltype.Def]composite
}

// Library returns the files of a package with a function for each query, and a
// row type, a scanner and a constructor for each table.
func Library(p Package, tables []Table) (map[string][]byte, error) {
	l := &library{newWriter(p), claims{}, map[*sqltype.Def]composite{}}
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
	row := l.declareRow(file, name+"Row is a row of the result of "+name+".", name+"Row", pl)
	doc := name + " runs this query each time that its result is ranged over. An error ends the rows.\n\n"
	if pl.Query.One {
		doc = name + " returns the first row of this query, or run.ErrNoRows.\n\n"
	}
	for line := range strings.Lines(pl.Query.SQL) {
		doc += "\t" + line
	}
	l.declareFunction(file, doc, name, pl, row)
}

// rowType is the struct for the rows of a query.
type rowType struct {
	typ    gocode.Expr
	fields []rowField
}

type rowField struct {
	name     string
	column   *ir.Column
	nullable bool
}

func (l *library) declareRow(file *gocode.File, doc, name string, pl *plan.Plan) rowType {
	declared := file.Struct(doc, name)
	row := rowType{typ: declared.Type}
	for i, field := range fieldsOf(pl.Query.Output) {
		column := pl.Output[i]
		nullable := pl.Nullable(ir.RefTo(column))
		if field.Value = l.callerType(column.Type); nullable {
			field.Value = public("pg", "Null").Index(field.Value)
		}
		row.fields = append(row.fields, rowField{declared.Add(field), column, nullable})
	}
	return row
}

// yieldRow hands a row of the result to the caller.
func (l *library) yieldRow(b *gocode.Block, env, yield gocode.Expr, row rowType, values []emit.Value) {
	result := b.Var("row", row.typ)
	b.Each(len(values), func(b *gocode.Block, i int) {
		field := row.fields[i]
		target, value := result.Dot(field.name), values[i]
		if !field.nullable {
			b.Set(target, l.toCaller(b, env, field.column.Type, value.Code))
			return
		}
		b.If(gocode.Not(value.Null), func(b *gocode.Block) {
			b.SetAll([]gocode.Expr{target.Dot("V"), target.Dot("Valid")}, l.toCaller(b, env, field.column.Type, value.Code), gocode.True)
		})
	})
	b.Do(yield.Call(result))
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

// paramsOf names a query's parameters so that they hide nothing that its function uses.
func (l *library) paramsOf(query *ir.Query) []gocode.Field {
	for _, param := range query.Params {
		l.emitter.Codec(param.Type.Element()) // which may take a name
	}
	scope := l.names.Inner()
	scope.Reserve(ctxParam.Name, dbParam.Name, optionsParam.Name, runParam.Name, "yield")
	var params []gocode.Field
	for _, param := range query.Params {
		hint := param.Name
		if strings.Trim(hint, "0123456789") == "" {
			hint = "arg" + hint
		}
		name := gocode.Unexported(hint)
		if scope.Taken(name) {
			name += "Arg"
		}
		params = append(params, gocode.Field{Name: scope.Unique(name), Value: l.callerType(param.Type)})
	}
	return params
}

func (l *library) convertParams(b *gocode.Block, query *ir.Query, params []gocode.Field) []gocode.Expr {
	var env gocode.Expr
	values := make([]gocode.Expr, len(params))
	for i, param := range query.Params {
		if values[i] = nameOf(params[i]); !needsChecking(param.Type) {
			continue
		}
		if !env.Exists() && needsEnv(param.Type) {
			env = paramEnv(b)
		}
		values[i] = convertParam(b, param.Name, params[i].Name, ownType(param.Type), func(b *gocode.Block) gocode.Expr {
			return l.fromCaller(b, env, param.Type, values[i])
		})
	}
	return values
}
