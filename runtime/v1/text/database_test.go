package text_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/regex"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// defaultLocales are options of CREATE DATABASE, with the oldest version that takes them.
var defaultLocales = []struct {
	since   int
	options string
}{
	{14, "LC_COLLATE 'C' LC_CTYPE 'C.UTF-8'"},
	{14, "LC_COLLATE 'C.UTF-8' LC_CTYPE 'C'"},
	{15, "LOCALE_PROVIDER icu ICU_LOCALE 'en_US' LC_CTYPE 'C.UTF-8'"},
	{15, "LOCALE_PROVIDER icu ICU_LOCALE 'en-US' ENCODING 'LATIN1'"},
	{15, "LOCALE_PROVIDER icu ICU_LOCALE 'tr'"},
	{15, "LOCALE_PROVIDER icu ICU_LOCALE 'nl'"},
	{15, "LOCALE_PROVIDER icu ICU_LOCALE 'el'"},
	{15, "LOCALE_PROVIDER icu ICU_LOCALE 'lt'"},
	{15, "LOCALE_PROVIDER icu ICU_LOCALE 'und-u-ks-level2'"},
	{15, "LOCALE_PROVIDER icu ICU_LOCALE 'en-US' ENCODING 'WIN1252'"},
	{16, "LOCALE_PROVIDER icu ICU_LOCALE ''"},
	{16, "LOCALE_PROVIDER icu ICU_LOCALE 'tr' ICU_RULES '&z < a'"},
	{17, "LOCALE_PROVIDER builtin BUILTIN_LOCALE 'C' LC_CTYPE 'C.UTF-8'"},
	{17, "LOCALE_PROVIDER builtin BUILTIN_LOCALE 'C.UTF8'"},
	{18, "LOCALE_PROVIDER builtin BUILTIN_LOCALE 'PG_UNICODE_FAST'"},
}

var (
	latinWords = strings.Fields("a A B b ab Ab aB aa z Zebra _x a-b 9 10 é É école ÉCOLE straße ÿ µ å I i ijs IJS o'neil y Ì ª")
	otherWords = strings.Fields("İ ı ΟΔΟΣ οδός άέ ǆ ﬁn привет")
)

// treatment is what a collation makes of some words.
type treatment struct{ order, cases []string }

func serverTreatment(t *testing.T, url string, words []string) (want treatment) {
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	const query = `SELECT array_agg(s ORDER BY s), array_agg(concat_ws(' ', upper(s), lower(s), initcap(s),
		(s ILIKE '%É%')::text, (s ~* 'É|I')::text, (s ~ '^\w+$')::text) ORDER BY n) FROM unnest($1::text[]) WITH ORDINALITY u(s, n)`
	if _, err := conn.Exec(t.Context(), "SET client_encoding = UTF8"); err != nil {
		t.Fatal(err)
	}
	if err := conn.QueryRow(t.Context(), query, words).Scan(&want.order, &want.cases); err != nil {
		t.Fatal(err)
	}
	return want
}

func settingsOf(t *testing.T, db *source.DB, err error) eval.Settings {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	snapshot, err := table.SourceOf(db).Begin(t.Context(), &table.Query{Budget: memory.NewBudget(16 << 20), Warn: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	defer snapshot.Close()
	return eval.Settings{Encoding: snapshot.Settings().Encoding, Collation: snapshot.Settings().Collation}
}

func checkTreatment(t *testing.T, settings eval.Settings, options string, words []string, want treatment) {
	c := text.NewCollator(&eval.Env{Settings: settings}, "")
	for i, s := range words {
		got := fmt.Sprintf("%s %s %s %t %t %t", text.Upper(c, s), text.Lower(c, s), text.InitCap(c, s),
			text.ILike(c, s, "%É%"), regex.ILike(c, s, regex.Compile("É|I")), regex.Like(c, s, regex.Compile(`^\w+$`)))
		if got != want.cases[i] {
			t.Errorf("%s: %s gives %q, and on the server %q", options, s, got, want.cases[i])
		}
	}
	order := codectest.Outcome(func() string { return fmt.Sprint(slices.SortedFunc(slices.Values(words), c.Compare)) })
	if strings.Contains(options, "ICU_RULES") {
		if !strings.Contains(order, "is not supported") {
			t.Errorf("%s: got %s, want a refusal", options, order)
		}
	} else if reordersScripts := strings.Contains(options, "'el'"); !reordersScripts && order != fmt.Sprint(want.order) {
		t.Errorf("%s: the order is\n%s, and on the server\n%s", options, order, want.order)
	}
}

// Every kind of source must find the same default collation, and it must act as the server's.
func TestDefaultLocales(t *testing.T) {
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		server, found := install.Start(t), map[string]eval.Settings{}
		for i, locale := range defaultLocales {
			if install.Major < locale.since {
				continue
			}
			name := fmt.Sprint("db", i)
			if _, err := server.Psql("postgres", "CREATE DATABASE "+name+" TEMPLATE template0 "+locale.options); err != nil {
				t.Logf("this server lacks %s: %v", locale.options, err)
				continue
			}
			db, err := live.Open(t.Context(), server.URL(name))
			found[name] = settingsOf(t, db, err)
			if install.Major == pgtest.Newest {
				words := latinWords
				if found[name].Encoding == eval.UTF8 {
					words = slices.Concat(words, otherWords)
				}
				checkTreatment(t, found[name], locale.options, words, serverTreatment(t, server.URL(name), words))
			}
			dump := filepath.Join(t.TempDir(), "dump")
			if output, err := exec.Command(server.Program("pg_dump"), "-Fc", "-f", dump, server.URL(name)).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			checkSource(t, dump, name, found[name])
		}
		if err := server.Stop(); err != nil {
			t.Fatal(err)
		}
		for name, want := range found {
			checkSource(t, server.DataDir, name, want)
		}
	})
}

func checkSource(t *testing.T, path, database string, want eval.Settings) {
	t.Helper()
	db, err := source.Open(t.Context(), path, source.Database(database))
	if got := settingsOf(t, db, err); got.Collation != want.Collation || got.Encoding != want.Encoding {
		t.Errorf("%s has %s in %s, but the server has %s in %s", path, got.Collation, got.Encoding, want.Collation, want.Encoding)
	}
}

func TestSchemaKeepsTheCtypeOfACollation(t *testing.T) {
	const options = "lc_collate = 'C', lc_ctype = 'C.UTF-8'"
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		server := install.Start(t)
		if _, err := server.Psql("postgres", "CREATE COLLATION mixed ("+options+"); CREATE TABLE t (s text COLLATE mixed)"); err != nil {
			t.Skip(err)
		}
		check := func(db *source.DB, err error) {
			if err != nil {
				t.Fatal(err)
			}
			defer db.Close()
			if schema, err := db.Schema(t.Context()); !strings.Contains(schema, options) {
				t.Errorf("got %s, %v", schema, err)
			}
		}
		check(live.Open(t.Context(), server.URL("postgres")))
		if err := server.Stop(); err != nil {
			t.Fatal(err)
		}
		check(source.Open(t.Context(), server.DataDir))
	})
}
