package jsonpath

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/regex"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// truth is ordered so that AND is the least of two, and OR the greatest.
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) value() value {
	if t == unknown {
		return value{Node: jsontree.Node{Kind: jsontree.Null}}
	}
	return value{Node: jsontree.BoolOf(t == yes)}
}

// test evaluates a predicate, in which a failure is unknown.
func (r *run) test(n *item, v value) (t truth) {
	height, silent := len(r.found), r.silent
	r.silent = true
	switch n.op { // the other predicates compare
	case opAnd:
		t = r.test(n.args[0], v)
		if t != no {
			t = min(t, r.test(n.args[1], v))
		}
	case opOr:
		t = r.test(n.args[0], v)
		if t != yes {
			t = max(t, r.test(n.args[1], v))
		}
	case opNot:
		t = -r.test(n.args[0], v)
	case opIsUnknown:
		t = truthOf(r.test(n.args[0], v) == unknown)
	case opExists:
		t = r.exists(n.args[0], v)
	default:
		t = r.anyPair(n, v)
	}
	r.found, r.failure, r.silent = r.found[:height], nil, silent
	return t
}

// exists stops at the first result, except in strict mode, where a later failure counts.
func (r *run) exists(n *item, v value) truth {
	height, wantsOne := len(r.found), r.wantsOne
	r.wantsOne = !r.strict
	r.pass(n, v)
	r.wantsOne = wantsOne
	if r.failure != nil {
		return unknown
	}
	return truthOf(len(r.found) > height)
}

// anyPair tests each pair of operands. In lax mode one that holds settles it, and in strict mode one that is unknown.
func (r *run) anyPair(n *item, v value) truth {
	left, ok := r.push(n.args[0], v, true)
	right := make([]value, 1)
	if ok && n.op != opLikeRegex {
		right, ok = r.push(n.args[1], v, n.op != opStartsWith)
	}
	if !ok {
		return unknown
	}
	result := no
	for _, a := range left {
		for _, b := range right {
			t := r.holds(n, a, b)
			if t == unknown && r.strict || t == yes && !r.strict {
				return t
			}
			result = max(result, t)
		}
	}
	return result
}

func (r *run) holds(n *item, a, b value) truth {
	switch {
	case n.op == opLikeRegex && a.is(jsontree.String):
		return truthOf(n.matches(r.collator(), r.env.Decode(a.Data)))
	case n.op == opStartsWith && a.is(jsontree.String) && b.is(jsontree.String):
		return truthOf(strings.HasPrefix(a.Data, b.Data))
	case n.op == opLikeRegex, n.op == opStartsWith:
		return unknown
	case a.is(jsontree.Null) != b.is(jsontree.Null):
		return truthOf(n.op == opNotEqual)
	}
	switch order, ok := r.compare(a, b); {
	case !ok:
		return unknown
	case order < 0:
		return truthOf(n.op == opNotEqual || n.op == opLess || n.op == opLessEqual)
	case order > 0:
		return truthOf(n.op == opNotEqual || n.op == opGreater || n.op == opGreaterEqual)
	}
	return truthOf(n.op == opEqual || n.op == opLessEqual || n.op == opGreaterEqual)
}

func (v value) isBool() bool { return v.is(jsontree.True) || v.is(jsontree.False) }

func (r *run) compare(a, b value) (order int, ok bool) {
	switch {
	case a.moment != nil && b.moment != nil:
		return r.compareMoments(*a.moment, *b.moment)
	case a.isBool() && b.isBool():
		return cmp.Compare(a.Kind, b.Kind), true
	case a.is(jsontree.Number) && b.is(jsontree.Number):
		return numeric.Compare(a.Number(), b.Number()), true
	case a.is(jsontree.String) && b.is(jsontree.String):
		return strings.Compare(r.env.Decode(a.Data), r.env.Decode(b.Data)), true
	}
	return 0, a.is(jsontree.Null)
}

// collator returns that of the database, which a pooled run keeps for as long as it serves one goroutine.
func (r *run) collator() *text.Collator {
	if r.collated.env != r.env {
		r.collated = collated{r.env, text.NewCollator(r.env, "")}
	}
	return r.collated.collator
}

type collated struct {
	env      *eval.Env
	collator *text.Collator
}

func (n *item) compilePattern() {
	pattern := n.text
	if strings.Contains(n.flags, "q") {
		pattern = regexp.QuoteMeta(pattern)
	}
	n.pattern = regex.Compile(pattern)
}

// matches is like_regex, whose flags for line ends are not those of SQL's functions.
func (n *item) matches(c *text.Collator, s string) bool {
	modes := [...]string{"p", "s", "n", "w", "pi", "si", "ni", "wi"}
	return regex.LikeWith(c, s, n.pattern, modes[strings.Count(n.flags, "s")+2*strings.Count(n.flags, "m")+4*strings.Count(n.flags, "i")])
}
