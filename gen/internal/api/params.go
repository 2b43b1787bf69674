package api

import (
	"cmp"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/emit"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// paramsOf names a query's parameters so that they hide nothing that its function uses.
func (l *library) paramsOf(query *ir.Query, others ...string) []gocode.Field {
	for _, param := range query.Params {
		l.emitter.Codec(param.Type.Element()) // which may take a name
	}
	scope := l.names.Inner()
	scope.Reserve(ctxParam.Name, dbParam.Name, optionsParam.Name, runParam.Name, "yield")
	scope.Reserve(others...)
	var params []gocode.Field
	taken := map[string]bool{}
	for _, param := range query.Params {
		hint := cmp.Or(param.Hint, param.Name)
		if strings.Trim(hint, "0123456789") == "" {
			hint = "arg" + hint
		}
		name := gocode.Unexported(hint)
		if scope.Taken(name) && !taken[name] {
			name += "Arg"
		}
		taken[name] = true
		params = append(params, gocode.Field{Name: scope.Unique(name), Value: l.paramType(param)})
	}
	return params
}

func (l *library) paramType(param *ir.Param) gocode.Expr {
	t := l.callerType(param.Type)
	if param.Slice {
		t = l.callerType(param.Type.Element()).Slice()
	}
	if param.Nullable {
		t = public("pg", "Null").Index(t)
	}
	return t
}

func (l *library) convertParams(b *gocode.Block, query *ir.Query, params []gocode.Field) []emit.Value {
	var env gocode.Expr
	values := make([]emit.Value, len(params))
	for i, param := range query.Params {
		given := emit.Value{Code: nameOf(params[i]), Null: gocode.False}
		if param.Nullable {
			given = emit.Value{Code: given.Code.Dot("V"), Null: gocode.Not(given.Code.Dot("Valid"))}
		}
		if param.Slice {
			given.Code = public("pg", "ArrayOf").Call(given.Code.Spread())
		}
		values[i] = given
		if !needsChecking(param.Type) {
			continue
		}
		if !env.Exists() && needsEnv(param.Type) {
			env = paramEnv(b)
		}
		values[i].Code = convertParam(b, param, params[i].Name, given.Null, func(b *gocode.Block) gocode.Expr {
			return l.fromCaller(b, env, param.Type, given.Code)
		})
	}
	return values
}

// paramEnv declares the Env that parameters are converted with.
func paramEnv(b *gocode.Block) gocode.Expr {
	return b.Define("env", nameOf(runParam).Method("NewWorker", gocode.Int(0)).Dot("Env"))
}

// convertParam declares a parameter's converted value, so that an error names it.
func convertParam(b *gocode.Block, param *ir.Param, hint string, null gocode.Expr, convert func(*gocode.Block) gocode.Expr) gocode.Expr {
	signature := gocode.Signature{Results: []gocode.Expr{ownType(param.Type)}}
	converted := func(b *gocode.Block) gocode.Expr {
		return gocode.Runtime("engine.Param").Call(gocode.String(param.Name), b.Func(signature, func(b *gocode.Block) { b.Return(convert(b)) }))
	}
	if !param.Nullable {
		return b.Define(hint+" value", converted(b))
	}
	value := b.Var(hint+" value", ownType(param.Type))
	b.If(gocode.Not(null), func(b *gocode.Block) { b.Set(value, converted(b)) })
	return value
}
