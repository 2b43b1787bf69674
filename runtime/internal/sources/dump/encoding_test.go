package dump

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/operators/prune"
	"github.com/pgspecialize/specialize/runtime/internal/operators/search"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func TestSingleByteEncodings(t *testing.T) {
	s := &shop{Server: pgtest.Start(t)}
	s.Run(t, `CREATE FUNCTION utf8(c int, encoding name) RETURNS text LANGUAGE plpgsql AS $$BEGIN
		RETURN encode(convert(decode(to_hex(c), 'hex'), encoding, 'UTF8'), 'hex'); EXCEPTION WHEN OTHERS THEN RETURN 'efbfbd'; END$$`)
	for e := eval.Latin1; e.String() != ""; e++ {
		for i, digits := range strings.Fields(s.Run(t, fmt.Sprintf("SELECT utf8(c, '%s') FROM generate_series(128, 255) c", e))) {
			c := byte(128 + i)
			want, _ := utf8.DecodeRune(must(hex.DecodeString(digits)))
			if got := e.Rune(c); got != want {
				t.Errorf("%s: %#x is %U, want %U", e, c, got, want)
			} else if back, ok := e.Byte(got); got != utf8.RuneError && (!ok || back != c) {
				t.Errorf("%s: %U is %#x, want %#x", e, got, back, c)
			}
		}
	}

	s.Run(t, "CREATE DATABASE russian ENCODING WIN1251 TEMPLATE template0")
	must(s.Psql("russian", `CREATE TABLE h(k text) PARTITION BY HASH (k);
		SELECT format('CREATE TABLE h%s PARTITION OF h FOR VALUES WITH (MODULUS 8, REMAINDER %s)', i, i) FROM generate_series(0, 7) i \gexec
		INSERT INTO h VALUES ('Привет1'), ('hello')`))
	for _, option := range []string{"-EUTF8", "-EUTF8 -Fc", "-EWIN1251", "-EKOI8R --inserts"} {
		open := fromFile(s.dump(t, append(strings.Fields(option), "-d", s.URL("russian"))...), "")
		open.expect(t, stored{public("h"), []string{"k"}, []string{`"hello" `, `"Привет1" `}})
		source := must(open(t.Context()))
		snapshot := must(source.Begin(t.Context(), &table.Query{}))
		for key, want := range map[string]string{
			"Привет1": "h0 h1 h2 h3 h4 h5 h6 h7 ",
			"hello":   strings.TrimSpace(must(s.Psql("russian", "SELECT tableoid::regclass FROM h WHERE k = 'hello'"))) + " ",
		} {
			set := search.NewSet(text.Type, search.Linear)
			set.Add(key, false)
			set.Seal()
			var got string
			for _, r := range prune.Relations(&eval.Env{Settings: snapshot.Settings()}, must(snapshot.Lookup(t.Context(), public("h"))), false, prune.Within("k", set)) {
				got += r.Name.Table + " "
			}
			if got != want {
				t.Errorf("%s: %s is looked for in %s, want %s", option, key, got, want)
			}
		}
		must(0, source.Close())
	}
}
