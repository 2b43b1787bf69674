package typed

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

const (
	allThings = `SELECT id, flag, small, big, object, single, double, amount, exact, price, note, code, padded, label, raw, day, clock,
		zoned, stamp, instant, span, token, host, network, document, tree, mood, place, numbers, words, moods, trees, blobs, twice FROM things;`
	totals = "SELECT kind, count(*), sum(amount), avg(amount) FROM events WHERE id > 40 GROUP BY kind ORDER BY kind;"
)

func TestEverySourceGivesTheServersRows(t *testing.T) {
	server := start(t)
	_, pairs, _ := strings.Cut(string(must(os.ReadFile("queries.sql"))), "Pairs :many")
	want := ask(t, server, allThings+totals+"TABLE events; TABLE parts;"+pairs)
	eachSource(t, server, func(t *testing.T, db *source.DB) {
		ctx, serial := t.Context(), run.Workers(1)
		got := printed(ScanThings(ctx, db, serial)) + printed(Totals(ctx, db, 40, run.Workers(3))) + printed(ScanEvents(ctx, db, serial))
		parts := must(collect(ScanParts(ctx, db)))
		slices.SortFunc(parts, func(a, b PartsRecord) int { return int(a.ID - b.ID) })
		for _, part := range parts {
			got += fmt.Sprintln(part.ID)
		}
		equal(t, got+printed(Pairs(ctx, db)), want)

		for _, r := range must(collect(ScanThings(ctx, db))) {
			if !r.Mood.Valid {
				continue
			}
			for mood, wantErr := range map[Mood]error{r.Mood.V: nil, MoodFine: run.ErrNoRows} {
				found, err := Matching(ctx, db, r.Flag.V, r.Small.V, r.Big.V, r.Object.V, r.Single.V, r.Double.V, r.Amount.V, r.Exact.V,
					r.Price.V, r.Note.V, r.Code.V, r.Padded.V, r.Label.V, r.Raw.V, r.Day.V, r.Clock.V, r.Zoned.V, r.Stamp.V, r.Instant.V,
					r.Span.V, r.Token.V, r.Host.V, r.Network.V, r.Document.V, r.Tree.V, mood, r.Numbers.V, r.Moods.V)
				if !errors.Is(err, wantErr) || err == nil && found.ID != r.ID {
					t.Errorf("row %d with mood %s: got %v, %v", r.ID, mood, found, err)
				}
			}
		}
	})
}

func TestSuppliedTables(t *testing.T) {
	ctx, server := t.Context(), start(t)
	db := must(live.Open(ctx, server.URL("postgres")))
	defer db.Close()
	things, events := must(collect(ScanThings(ctx, db))), must(collect(ScanEvents(ctx, db)))

	t.Run("values", func(t *testing.T) {
		values := source.Tables(SupplyThings(slices.Values(things)), SupplyEvents(slices.Values(events)))
		equal(t, printed(ScanThings(ctx, values, run.Workers(1)))+printed(Totals(ctx, values, 40)), ask(t, server, allThings+totals))
	})
	t.Run("readers", func(t *testing.T) {
		for _, options := range []string{"(FORMAT text)", "(FORMAT csv, HEADER)", "(FORMAT binary)"} {
			var data strings.Builder
			must(server.Connect(t).PgConn().CopyTo(ctx, &data, "COPY events TO STDOUT "+options))
			stream := source.Tables(source.Reader("events", strings.NewReader(data.String()), source.CopyOptions(options)))
			equal(t, printed(Totals(ctx, stream, 40)), ask(t, server, totals))
		}
	})
	t.Run("modifiers", func(t *testing.T) {
		row := ThingsRecord{
			ID: 9, Amount: pg.Some(must(pg.ParseNumeric("1.005"))), Code: pg.Some("abcd  "), Padded: pg.Some("é"),
			Clock: pg.Some(must(pg.ParseTime("01:02:03.5"))), Words: pg.Some(pg.ArrayOf("abc ")), Tree: pg.Some[pg.JSON](`{"b":1,"a":2}`),
		}
		equal(t, printed(ScanThings(ctx, source.Tables(SupplyThings(slices.Values([]ThingsRecord{row}))))), ask(t, server, `
			BEGIN; TRUNCATE things;
			INSERT INTO things (id, amount, code, padded, clock, words, tree)
			VALUES (9, 1.005, 'abcd  ', 'é', '01:02:03.5', '{"abc "}', '{"b":1,"a":2}');`+allThings+"ROLLBACK;"))
	})
}

func TestBadSuppliedValuesAreNamed(t *testing.T) {
	for want, row := range map[string]ThingsRecord{
		`"amount": numeric field overflow`:          {Amount: pg.Some(pg.NumericOf(1e10))},
		`"code": value too long`:                    {Code: pg.Some("abcde")},
		`"note": invalid byte sequence`:             {Note: pg.Some("\xff")},
		`"clock": time out of range`:                {Clock: pg.Some(pg.Time(-1))},
		`"moods": invalid input value for enum`:     {Moods: pg.Some(pg.ArrayOf[Mood]("cross"))},
		`"document": invalid input syntax for type`: {Document: pg.Some[pg.JSON]("{")},
	} {
		_, err := collect(ScanThings(t.Context(), source.Tables(SupplyThings(slices.Values([]ThingsRecord{{}, row})))))
		wantError(t, err, "public.things, row 2, column "+want)
	}
}

func TestBadParametersAreNamed(t *testing.T) {
	check := func(note string, day pg.Date, mood Mood, tree pg.JSON, network, want string) {
		t.Helper()
		_, err := Echo(t.Context(), source.Tables(), note, day, mood, tree, must(pg.ParseInet(network)))
		if _, isData := errors.AsType[*pg.Error](err); !isData {
			t.Errorf("%v is not a *pg.Error", err)
		}
		wantError(t, err, want)
	}
	check("a\x00", 0, MoodSad, "1", "::", "parameter note: invalid byte sequence")
	check("", math.MaxInt32-1, MoodSad, "1", "::", "parameter day: date out of range")
	check("", 0, "", "1", "::", `parameter mood: invalid input value for enum mood: ""`)
	check("", 0, MoodSad, "[", "::", "parameter tree: invalid input syntax for type json")
	check("", 0, MoodSad, "1", "10.0.0.1/8", "parameter network: invalid cidr value")
}

func TestChangedSchemas(t *testing.T) {
	server := start(t)
	server.Run(t, `
		ALTER TABLE events RENAME kind TO old;
		ALTER TABLE events ADD extra int DEFAULT 5, ADD kind text NOT NULL DEFAULT 'unset';
		UPDATE events SET kind = old WHERE id % 2 = 0;
		ALTER TABLE events DROP old;
		ALTER TABLE things ALTER small TYPE int4;`)
	want := ask(t, server, totals)
	eachSource(t, server, func(t *testing.T, db *source.DB) {
		var stats run.Stats
		equal(t, printed(Totals(t.Context(), db, 40, run.Record(&stats))), want)
		if isGeneric := slices.Contains(stats.Generic, "public.events"); isGeneric != strings.HasSuffix(t.Name(), "files") {
			t.Errorf("the generic deformer read %q", stats.Generic)
		}
		_, err := collect(ScanThings(t.Context(), db))
		wantError(t, err, `column "small"`, "int4", "int2")
	})
}
