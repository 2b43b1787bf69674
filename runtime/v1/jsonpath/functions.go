package jsonpath

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

// The functions that end in TZ may convert between types with and without a time zone.

func start(env *eval.Env, v string, p *Path, vars string, usesZone bool) *run {
	r := newRun(env, v, p, usesZone)
	if vars != "" {
		r.vars, r.lastOrigin = jsontree.Root(vars), 1
		if r.vars.Kind != jsontree.Object {
			panic(fault.Newf(fault.InvalidParameter, `"vars" argument is not an object`))
		}
	}
	return r
}

// results runs a path. If it is silent, a failure ends them.
func (r *run) results(p *Path, silent bool) []value {
	r.silent = silent
	r.pass(p.first, r.root)
	if r.failure != nil && !silent {
		panic(r.failure)
	}
	return r.found
}

func (r *run) node(v value) jsontree.Node {
	if v.moment != nil {
		return jsontree.StringOf(r.env, v.moment.text(r.env))
	}
	return v.Node
}

func (r *run) array(values []value) string {
	b := jsontree.NewBuilder(r.env)
	at := b.Open(jsontree.Array)
	for _, v := range values {
		b.Add(r.node(v))
	}
	b.Close(at)
	return b.Finish()
}

func (r *run) hasResult(p *Path, silent bool) (_, null bool) {
	defer r.release()
	r.silent = silent
	t := r.exists(p.first, r.root)
	if t == unknown && !silent {
		panic(r.failure)
	}
	return t == yes, t == unknown
}

func (r *run) match(p *Path, silent bool) (_, null bool) {
	defer r.release()
	switch values := r.results(p, silent); {
	case len(values) == 1 && values[0].isBool():
		return values[0].is(jsontree.True), false
	case silent, len(values) == 1 && values[0].is(jsontree.Null):
		return false, true
	}
	panic(fault.Newf(notSingle, "single boolean result is expected"))
}

func (r *run) all(p *Path, silent bool) string {
	defer r.release()
	return r.array(r.results(p, silent))
}

func (r *run) first(p *Path, silent bool) (_ string, null bool) {
	defer r.release()
	if values := r.results(p, silent); len(values) > 0 {
		return r.node(values[0]).Value(r.env), false
	}
	return "", true
}

// Finds is v @? path.
func Finds(env *eval.Env, v string, p *Path) (_, null bool) { return Exists(env, v, p, "", true) }

// Holds is v @@ path.
func Holds(env *eval.Env, v string, p *Path) (_, null bool) { return Match(env, v, p, "", true) }

// Exists is jsonb_path_exists.
func Exists(env *eval.Env, v string, p *Path, vars string, silent bool) (_, null bool) {
	return start(env, v, p, vars, false).hasResult(p, silent)
}

// ExistsTZ is jsonb_path_exists_tz.
func ExistsTZ(env *eval.Env, v string, p *Path, vars string, silent bool) (_, null bool) {
	return start(env, v, p, vars, true).hasResult(p, silent)
}

// Match is jsonb_path_match.
func Match(env *eval.Env, v string, p *Path, vars string, silent bool) (_, null bool) {
	return start(env, v, p, vars, false).match(p, silent)
}

// MatchTZ is jsonb_path_match_tz.
func MatchTZ(env *eval.Env, v string, p *Path, vars string, silent bool) (_, null bool) {
	return start(env, v, p, vars, true).match(p, silent)
}

// All is jsonb_path_query_array.
func All(env *eval.Env, v string, p *Path, vars string, silent bool) string {
	return start(env, v, p, vars, false).all(p, silent)
}

// AllTZ is jsonb_path_query_array_tz.
func AllTZ(env *eval.Env, v string, p *Path, vars string, silent bool) string {
	return start(env, v, p, vars, true).all(p, silent)
}

// First is jsonb_path_query_first.
func First(env *eval.Env, v string, p *Path, vars string, silent bool) (_ string, null bool) {
	return start(env, v, p, vars, false).first(p, silent)
}

// FirstTZ is jsonb_path_query_first_tz.
func FirstTZ(env *eval.Env, v string, p *Path, vars string, silent bool) (_ string, null bool) {
	return start(env, v, p, vars, true).first(p, silent)
}

// Items is the rows of jsonb_path_query.
type Items struct {
	env    *eval.Env
	walker jsontree.Walker
	left   int
	item   string
}

func itemsOf(env *eval.Env, array string) Items {
	c := jsontree.Outer(array).Open()
	return Items{env: env, walker: c.From(0), left: c.Count}
}

// Each is jsonb_path_query.
func Each(env *eval.Env, v string, p *Path, vars string, silent bool) Items {
	return itemsOf(env, All(env, v, p, vars, silent))
}

// EachTZ is jsonb_path_query_tz.
func EachTZ(env *eval.Env, v string, p *Path, vars string, silent bool) Items {
	return itemsOf(env, AllTZ(env, v, p, vars, silent))
}

// Next moves to the next item, and reports whether there is one.
func (i *Items) Next() bool {
	i.left--
	if i.left >= 0 {
		i.item = i.walker.Next().Value(i.env)
	}
	return i.left >= 0
}

// Value returns the current item.
func (i *Items) Value() string { return i.item }
