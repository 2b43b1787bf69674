package api

import (
	"fmt"

	"github.com/pgspecialize/specialize/gen/internal/emit"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// The parameters that a program.Query's Run has besides the usual ones.
var (
	textsParam  = gocode.Field{Name: "params", Value: gocode.Name("string").Slice()}
	outputParam = gocode.Field{Name: "out", Value: gocode.Runtime("*program.Output")}
)

// Program returns the files that declare queries, a list for program.Main, and for a fleet also staged.
func Program(p Package) (map[string][]byte, error) {
	w := newWriter(p)
	w.names.Reserve("queries", "staged")
	var entries, staged []gocode.Expr
	for i, pl := range p.Queries {
		file := w.newFile(fmt.Sprintf("specialize.query.%d.go", i+1))
		if p.Staged != nil {
			pl = p.Staged[i]
			staged = append(staged, w.stagedQuery(file, pl))
		}
		entries = append(entries, w.programQuery(file, pl))
	}
	if staged != nil {
		w.schema.Var("", "staged", gocode.Runtime("*fleet.Query").Slice().TallLiteral(gocode.Items(staged...)...))
	}
	w.schema.Var("", "queries", gocode.Runtime("program.Query").Slice().TallLiteral(gocode.Items(entries...)...))
	return w.render()
}

// programQuery declares the function that prints a query's rows, and returns its program.Query.
func (w *writer) programQuery(file *gocode.File, pl *plan.Plan) gocode.Expr {
	name := w.names.Unique("run" + gocode.Exported(pl.Query.Name))
	define := file.LaterFunc("", name)
	query := w.emitter.Query(file, gocode.Unexported(pl.Query.Name), pl, emit.Consumer{
		Field: outputParam, Prints: true,
		Row: func(b *gocode.Block, env, out gocode.Expr, values []emit.Value) {
			w.printRow(b, env, out, pl.Output, values)
		},
	})
	signature := gocode.Signature{
		Params:  []gocode.Field{ctxParam, dbParam, textsParam, outputParam, optionsParam},
		Results: []gocode.Expr{errorType},
	}
	define(signature, func(b *gocode.Block) {
		b.Return(w.execute(b, pl, query, nameOf(outputParam), nameOf(outputParam).Dot("Flush")))
	})
	return describe(pl, gocode.Name(name))
}

// execute returns the call that runs a query whose parameters are text.
func (w *writer) execute(b *gocode.Block, pl *plan.Plan, query *emit.Query, consumer, idle gocode.Expr) gocode.Expr {
	body := b.Func(gocode.Signature{Params: []gocode.Field{runParam}}, func(b *gocode.Block) {
		query.Run(b, nameOf(runParam), consumer, w.parseParams(b, pl.Query.Params))
	})
	return gocode.Runtime("engine.Execute").Call(nameOf(ctxParam), nameOf(dbParam), query.Needs, nameOf(optionsParam), idle, body)
}

func (w *writer) printRow(b *gocode.Block, env, out gocode.Expr, columns []*ir.Column, values []emit.Value) {
	b.Each(len(values), func(b *gocode.Block, i int) {
		value, t := values[i], columns[i].Type
		b.IfElse(value.Null, func(b *gocode.Block) {
			b.Do(out.Method("Null"))
		}, func(b *gocode.Block) {
			switch {
			case t.Is(sqltype.Int2, sqltype.Int4, sqltype.Int8):
				b.Do(out.Method("Integer", gocode.Name("int64").Call(value.Code)))
			case t.Is(sqltype.Numeric):
				b.Do(gocode.Runtime("program.Number").Call(out, env, w.emitter.Codec(t), value.Code))
			default:
				b.Do(gocode.Runtime("program.Field").Call(out, env, w.emitter.Codec(t), value.Code))
			}
		})
	})
	b.Do(out.Method("EndRow"))
}

func (w *writer) parseParams(b *gocode.Block, params []*ir.Param) []emit.Value {
	if len(params) == 0 {
		return nil
	}
	env := paramEnv(b)
	values := make([]emit.Value, len(params))
	for i, param := range params {
		text, null := nameOf(textsParam).Index(gocode.Int(i)), gocode.False
		if param.Nullable {
			null = text.Op("==", gocode.Runtime("program.NullParam"))
		}
		value := gocode.Runtime("engine.Parse").Call(env, w.emitter.Codec(param.Type), text)
		values[i] = emit.Value{Code: convertParam(b, param, param.Name, null, func(*gocode.Block) gocode.Expr { return value }), Null: null}
	}
	return values
}

// builtinSpelling is what program.Column has for a type.
func builtinSpelling(t sqltype.Type) string {
	if t.Def != nil {
		t.Kind, t.Modifier, t.Def = sqltype.Text, sqltype.NoModifier, nil
	}
	return t.SQL()
}

func describe(pl *plan.Plan, run gocode.Expr) gocode.Expr {
	var params, optional, columns []gocode.Expr
	for _, param := range pl.Query.Params {
		params = append(params, gocode.String(param.Name))
		if param.Nullable {
			optional = append(optional, gocode.String(param.Name))
		}
	}
	for _, output := range pl.Query.Output {
		isNumber := output.Column.Type.Category() == sqltype.NumberCategory
		columns = append(columns, gocode.Expr{}.Literal(
			gocode.Field{Name: "Name", Value: gocode.String(output.Name)},
			gocode.Field{Name: "RightAlign", Value: gocode.Bool(isNumber)},
			gocode.Field{Name: "Type", Value: gocode.String(builtinSpelling(output.Column.Type))}))
	}
	return gocode.Expr{}.TallLiteral(
		gocode.Field{Name: "Name", Value: gocode.String(pl.Query.Name)},
		gocode.Field{Name: "Params", Value: gocode.Name("string").Slice().Literal(gocode.Items(params...)...)},
		gocode.Field{Name: "Optional", Value: gocode.Name("string").Slice().Literal(gocode.Items(optional...)...)},
		gocode.Field{Name: "Columns", Value: gocode.Runtime("program.Column").Slice().TallLiteral(gocode.Items(columns...)...)},
		gocode.Field{Name: "Run", Value: run})
}
