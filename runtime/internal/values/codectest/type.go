package codectest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"testing"

	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// CheckType checks every function of typ but Fit against a column of sqlType,
// such as "numeric(5,2)", filled by COPY. Literals that the server rejects must
// raise its message. The database's encoding must be UTF-8.
func CheckType[T any](t testing.TB, o *Oracle, typ *codec.Type[T], sqlType string, literals ...string) {
	t.Helper()
	column := o.fill(t, sqlType, literals, typ.Compare != nil)
	if info := typ.Info; info.OID != 0 && info.OID != column.info.OID || info.Length != column.info.Length || info.Align != column.info.Align {
		t.Errorf("Info is %+v, server %+v", info, column.info)
	}
	modifier := column.modifier
	r := reporter{t: t}
	check := func(function, literal, want string, f func() T) {
		t.Helper()
		got := Outcome(func() string { return typ.Text(o.Env, f()) })
		r.equal(fmt.Sprintf("%s: %s of %q", sqlType, function, literal), got, want)
	}
	for id, literal := range literals {
		if message := column.rejections[id]; message != "" {
			check("Parse", literal, ErrorPrefix+message, func() T { return typ.Parse(o.Env, literal, modifier) })
		}
	}
	var values []ranked[T]
	for _, s := range column.samples {
		read := func(function string, f func() T) {
			t.Helper()
			check(function, s.literal, s.text, func() T {
				v := f()
				values = append(values, ranked[T]{v, s.rank, function + " of " + strconv.Quote(s.literal)})
				return v
			})
		}
		parse := func() T { return typ.Parse(o.Env, s.literal, modifier) }
		read("Parse", parse)
		read("Receive", func() T { return typ.Receive(o.Env, s.sent, modifier) })
		read("Load", func() T { return typ.Load(o.Env, s.stored) })
		check("Store", s.literal, s.text, func() T { return typ.Load(new(eval.Env), string(typ.Store([]byte("x"), parse())[1:])) })
		if typ.AppendJSON == nil {
			r.equal(sqlType+": quoted text as JSON", unquoteJSON(s.json), s.text)
		} else {
			got := Outcome(func() string { return string(typ.AppendJSON(o.Env, nil, parse())) })
			r.equal(fmt.Sprintf("%s: AppendJSON of %q", sqlType, s.literal), got, s.json)
		}
	}
	if typ.Compare != nil {
		checkOrder(&r, typ, values)
	}
}

type ranked[T any] struct {
	value  T
	rank   int
	origin string
}

func checkOrder[T any](r *reporter, typ *codec.Type[T], values []ranked[T]) {
	r.t.Helper()
	for _, a := range values {
		for _, b := range values {
			want := cmp.Compare(a.rank, b.rank)
			if got := typ.Compare(a.value, b.value); cmp.Compare(got, 0) != want {
				r.fail(fmt.Sprintf("%s: Compare(%.99s, %.99s) = %d, server %d", typ.Name, a.origin, b.origin, got, want))
			}
			if want == 0 && typ.Hash(a.value) != typ.Hash(b.value) {
				r.fail(fmt.Sprintf("%s: %.99s and %.99s are equal but hash apart", typ.Name, a.origin, b.origin))
			}
		}
	}
}

func unquoteJSON(document string) string {
	var text string
	if err := json.Unmarshal([]byte(document), &text); err != nil {
		return "not a JSON string: " + document
	}
	return text
}
