package codectest

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// sample is one accepted literal, in each form that the server gives it.
type sample struct {
	literal, text, sent, stored, json string
	rank                              int
}

// CheckType checks every function of typ but Fit against a column of sqlType,
// such as "numeric(5,2)", filled by COPY. Literals that the server rejects must
// raise its message. The database's encoding must be UTF-8.
func CheckType[T any](t testing.TB, o *Oracle, typ *codec.Type[T], sqlType string, literals ...string) {
	t.Helper()
	o.Exec(t, "DROP TABLE IF EXISTS samples; CREATE TEMP TABLE samples(id int, v "+sqlType+")")
	modifier := o.checkInfo(t, &typ.Info)
	r := reporter{t: t}
	check := func(function, literal, want string, f func() T) {
		t.Helper()
		got := Outcome(func() string { return typ.Text(o.Env, f()) })
		r.equal(fmt.Sprintf("%s: %s of %q", sqlType, function, literal), got, want)
	}
	for id, literal := range literals {
		if message := o.insert(t, id, literal); message != "" {
			check("Parse", literal, ErrorPrefix+message, func() T { return typ.Parse(o.Env, literal, modifier) })
		}
	}
	var values []ranked[T]
	for _, s := range o.samples(t, literals, typ.Compare != nil) {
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

// checkInfo checks info against the column's type, and returns its modifier.
func (o *Oracle) checkInfo(t testing.TB, info *codec.Info) (modifier int32) {
	t.Helper()
	const query = `SELECT atttypmod, atttypid, attlen, 1 << strpos('csid', attalign::text) - 1
		FROM pg_attribute WHERE attrelid = to_regclass($1) AND attname = 'v'`
	var server codec.Info
	if err := o.Conn.QueryRow(t.Context(), query, "samples").Scan(&modifier, &server.OID, &server.Length, &server.Align); err != nil {
		t.Fatal(err)
	}
	if info.OID != 0 && info.OID != server.OID || info.Length != server.Length || info.Align != server.Align {
		t.Errorf("Info is %+v, server %+v", *info, server)
	}
	return modifier
}

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// insert returns the server's message if it rejects the literal.
func (o *Oracle) insert(t testing.TB, id int, literal string) (message string) {
	t.Helper()
	line := strconv.Itoa(id) + "\t" + copyEscapes.Replace(literal) + "\n"
	_, err := o.Conn.PgConn().CopyFrom(t.Context(), strings.NewReader(line), "COPY samples FROM STDIN")
	if rejection, ok := errors.AsType[*pgconn.PgError](err); ok {
		return rejection.Message
	}
	if err != nil {
		t.Fatal(err)
	}
	return ""
}

func (o *Oracle) samples(t testing.TB, literals []string, ordered bool) []sample {
	t.Helper()
	const textFormat, binaryFormat = 0, 1
	rank := "0::int8"
	if ordered {
		rank = "dense_rank() OVER (ORDER BY v)"
	}
	// Asked to detoast, pageinspect gives a varlena's payload without its header.
	query := `SELECT id, v, v, t_attrs[2], to_json(v), ` + rank + `
		FROM generate_series(0, pg_relation_size('samples')::int / 8192 - 1) page,
			heap_page_item_attrs(get_raw_page('samples', page), 'samples', true) item
		JOIN samples ON samples.ctid = item.t_ctid ORDER BY id`
	formats := []int16{binaryFormat, textFormat, binaryFormat, binaryFormat, textFormat, binaryFormat}
	result := o.Conn.PgConn().ExecParams(t.Context(), query, nil, nil, nil, formats).Read()
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	samples := make([]sample, len(result.Rows))
	for i, row := range result.Rows {
		samples[i] = sample{
			literal: literals[binary.BigEndian.Uint32(row[0])],
			text:    string(row[1]), sent: string(row[2]), stored: string(row[3]), json: string(row[4]),
			rank: int(binary.BigEndian.Uint64(row[5])),
		}
	}
	return samples
}

func unquoteJSON(document string) string {
	var text string
	if err := json.Unmarshal([]byte(document), &text); err != nil {
		return "not a JSON string: " + document
	}
	return text
}
