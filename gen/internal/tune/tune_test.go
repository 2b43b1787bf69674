package tune

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
	"github.com/pgspecialize/specialize/internal/seen"
)

const grouping = "SELECT a, count(*) FROM t WHERE b > 0 AND f > 0 GROUP BY a"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testCatalog() *catalog.Catalog {
	return must(ddl.Build([]*diag.File{{Name: "schema.sql", Text: "CREATE TABLE t (a text, b int, f float8, r float4)"}}, ddl.Options{}))
}

func planOf(cat *catalog.Catalog, name, sql string) *plan.Plan {
	query := must(check.Statement(cat, &diag.File{Name: "query", Text: sql}, check.Options{}))
	query.Name = name
	return must(plan.Build(query, plan.Options{}))
}

// sample is some CPU time, its labels, and its stack from the leaf up.
type sample struct {
	ms          int64
	query, step string
	stack       []string
}

func profileOf(samples ...sample) *profile.Profile {
	cpu := &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
	p := &profile.Profile{SampleType: []*profile.ValueType{cpu}, PeriodType: cpu, Mapping: []*profile.Mapping{{ID: 1, File: "/home/secret/program"}}}
	for _, s := range samples {
		made := &profile.Sample{Value: []int64{s.ms * 1e6}, Label: map[string][]string{"customer": {"secret"}}}
		if s.query != "" {
			made.Label[queryLabel], made.Label[stepLabel] = []string{s.query}, []string{s.step}
		}
		for _, name := range s.stack {
			function := &profile.Function{ID: uint64(len(p.Function) + 1), Name: name}
			location := &profile.Location{ID: function.ID, Mapping: p.Mapping[0], Line: []profile.Line{{Function: function}}}
			p.Function, p.Location, made.Location = append(p.Function, function), append(p.Location, location), append(made.Location, location)
		}
		p.Sample = append(p.Sample, made)
	}
	return p
}

// outcome is what a simulated run does.
type outcome struct {
	ms   float64
	rows string
	err  error
	seen *seen.Data
}

// simulation is a Runner whose times come from a model, with noise and drift.
type simulation struct {
	model    func(v Variant, forced string) outcome
	random   *rand.Rand
	runs     int
	builds   [][]Variant
	warnings string
}

func (*simulation) Status(string)           {}
func (*simulation) Searching(time.Duration) {}
func (s *simulation) Warn(message string)   { s.warnings += message + "\n" }

func (s *simulation) Build(_ context.Context, variants []Variant) error {
	s.builds = append(s.builds, variants)
	return nil
}

func (s *simulation) BuildGuided(context.Context, []Variant, *profile.Profile) error { return nil }

func (s *simulation) Run(_ context.Context, v Variant, rows io.Writer) (Measurement, error) {
	if !slices.ContainsFunc(s.builds[len(s.builds)-1], func(built Variant) bool { return built.Name == v.Name }) {
		return Measurement{}, errors.New("not in the program")
	}
	var forced []string
	for name, f := range v.Forced {
		forced = append(forced, name+" = "+f.Value)
	}
	o := s.model(v, strings.Join(slices.Sorted(slices.Values(forced)), "; "))
	if rows != nil {
		must(io.WriteString(rows, o.rows))
	}
	s.runs++
	ms := o.ms * (1 + 0.1*s.random.Float64()) * (1 + float64(s.runs)/1000)
	return Measurement{Elapsed: time.Duration(ms * 1e6), Seen: o.seen}, o.err
}

func (s *simulation) Profile(_ context.Context, v Variant) (*profile.Profile, error) {
	return profileOf(sample{700, v.Name, "t", []string{"main.(*qWorker).findGroups"}}, sample{300, v.Name, "t", []string{"main.(*qWorker).scanTPage"}}), nil
}

func simulate(seed uint64, allowed time.Duration, model func(Variant, string) outcome) (result Result, warnings string) {
	cat := testCatalog()
	s := &simulation{model: model, random: rand.New(rand.NewPCG(seed, 0))}
	tuner := Tuner{Runner: s, Catalog: cat, Time: allowed, Observer: s}
	return must(tuner.Tune(context.Background(), []*plan.Plan{planOf(cat, "Q", grouping)})).Results[0], s.warnings
}

// timesOf models a query that takes 100 ms, except in the plans listed.
func timesOf(plans map[string]outcome) func(Variant, string) outcome {
	return func(_ Variant, forced string) outcome {
		if o, ok := plans[forced]; ok {
			return o
		}
		return outcome{ms: 100}
	}
}

const (
	radix   = "groups.table = radix"
	hash    = "groups.table = hash"
	large   = "groups.size = 65536"
	swapped = "t.filters = 2,1"
)

func TestSearch(t *testing.T) {
	for _, c := range []struct {
		name          string
		plans         map[string]outcome
		want, warning string
	}{
		{"the best of two gains", map[string]outcome{hash: {ms: 80}, radix: {ms: 50}}, radix, ""},
		{"gains add up", map[string]outcome{swapped: {ms: 80}, radix: {ms: 50}, radix + "; " + swapped: {ms: 35}}, radix + "; " + swapped, ""},
		{"gains that do not add up", map[string]outcome{swapped: {ms: 80}, radix: {ms: 50}}, radix, ""},
		{"one change enables another", map[string]outcome{hash: {ms: 80}, large + "; " + hash: {ms: 50}}, hash + "; " + large, ""},
		{"a small gain", map[string]outcome{radix: {ms: 99}}, "none", ""},
		{"a choice that costs nothing", map[string]outcome{"query.block = 16kB": {ms: 50}}, "none", ""},
		{"another answer", map[string]outcome{hash: {ms: 80}, radix: {ms: 50, rows: "x\t1\n"}}, hash, "gives other rows"},
		{"a failure", map[string]outcome{radix: {err: errors.New("disk full")}}, "none", "disk full"},
		{"a timeout", map[string]outcome{radix: {err: context.DeadlineExceeded}}, "none", ""},
	} {
		got, warnings := simulate(1, time.Hour, timesOf(c.plans))
		if summary(got.Query) != c.want || !strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
			t.Errorf("%s: got %s and warnings %q, want %s and %q", c.name, summary(got.Query), warnings, c.want, c.warning)
		}
		if changed := c.want != "none"; changed != (got.After != nil) || changed != (got.TunedMS < got.DefaultMS) {
			t.Errorf("%s: %v ms became %v ms, with profile %v", c.name, got.DefaultMS, got.TunedMS, got.After != nil)
		}
	}
}

func TestCountsLeadToAnotherPlan(t *testing.T) {
	cat := must(ddl.Build([]*diag.File{{Name: "schema.sql", Text: "CREATE TABLE t (a int, b int); CREATE TABLE u (a int PRIMARY KEY, c int); CREATE TABLE v (b int PRIMARY KEY, d int)"}}, ddl.Options{}))
	truth := map[string]int64{"t": 1e6, "u": 9000, "v": 10, "joins: t + u": 9e5, "joins: t + v": 1000, "joins: t + u + v": 900}
	order := func(v Variant) string {
		choices := must(plan.Build(v.Query, v.Options)).Choices
		return choices[slices.IndexFunc(choices, func(c *plan.Choice) bool { return c.Name == "joins.order" })].Value
	}
	runner := &simulation{random: rand.New(rand.NewPCG(1, 0)), model: func(v Variant, _ string) outcome {
		o, unseen := outcome{ms: 100, seen: &seen.Data{Rows: maps.Clone(truth)}}, "joins: t + v"
		if strings.Contains(order(v), "(t v)") {
			o.ms, unseen = 30, "joins: t + u"
		}
		delete(o.seen.Rows, unseen)
		return o
	}}
	untuned := planOf(cat, "Q", "SELECT count(*) FROM t JOIN u USING (a) JOIN v USING (b) WHERE c = 1 AND d > 0")
	tuner := Tuner{Runner: runner, Catalog: cat, Time: time.Hour, Observer: runner}
	got := must(tuner.Tune(t.Context(), []*plan.Plan{untuned})).Results[0]
	if !strings.HasPrefix(summary(got.Query), plan.DataChoice) || got.TunedMS > 40 || !maps.Equal(got.Seen.Rows, truth) {
		t.Errorf("got %s in %v ms, having seen %v", summary(got.Query), got.TunedMS, got.Seen.Rows)
	}
}

func TestGuideIsKeptOnlyIfItWins(t *testing.T) {
	for guidedMS, want := range map[float64]bool{80: true, 100: false, 120: false} {
		runner := &simulation{random: rand.New(rand.NewPCG(1, 0)), model: func(v Variant, _ string) outcome {
			return outcome{ms: map[bool]float64{true: guidedMS, false: 100}[v.Guided]}
		}}
		tuner := Tuner{Runner: runner, Catalog: testCatalog(), Guided: true, Observer: runner}
		if got := must(tuner.Tune(t.Context(), []*plan.Plan{planOf(tuner.Catalog, "Q", grouping)})); (got.Guide != nil) != want {
			t.Errorf("at %v ms against 100, the profile is kept: %t", guidedMS, !want)
		}
	}
}

func TestNoiseChangesNothing(t *testing.T) {
	for seed := range uint64(100) {
		if got, _ := simulate(seed, time.Hour, timesOf(nil)); got.After != nil {
			t.Errorf("seed %d: chose %s", seed, summary(got.Query))
		}
	}
}

func TestDefaultsStand(t *testing.T) {
	runs := 0
	for note, c := range map[string]struct {
		allowed time.Duration
		model   func(Variant, string) outcome
	}{
		noteUnfinished: {0, timesOf(map[string]outcome{radix: {ms: 50}})},
		noteUnsteady:   {time.Hour, func(Variant, string) outcome { runs++; return outcome{ms: 1, rows: fmt.Sprintln(runs)} }},
		noteUnconfirmed: {time.Hour, func(v Variant, forced string) outcome {
			if forced == radix && v.Name != "Q" {
				return outcome{ms: 50}
			}
			return outcome{ms: 100}
		}},
	} {
		if got, _ := simulate(1, c.allowed, c.model); summary(got.Query) != "none ("+note+")" {
			t.Errorf("got %s, want none (%s)", summary(got.Query), note)
		}
	}
}

func TestProductionRanksTheWork(t *testing.T) {
	cat := testCatalog()
	plans := []*plan.Plan{planOf(cat, "Rare", grouping), planOf(cat, "HotOne", grouping), planOf(cat, "Absent", grouping)}
	production := profileOf(
		sample{100, "Rare", "t", []string{"example.com/reports.(*rareWorker).scanTPage"}},
		sample{400, "HotOne", "t", []string{"x/runtime/internal/base/memory.(*Pool).Get", "example.com/reports.(*hotOneWorker).findGroups", "example.com/reports.(*hotOneWorker).scanTPage"}},
		sample{100, "HotOne", "groups", []string{"runtime.memmove"}},
		sample{200, "", "", []string{"example.com/reports.(*hotOneWorker).scanTPage-fm"}},
		sample{200, "", "", []string{"net/http.(*conn).serve"}},
	)
	got := strings.Join(strings.Fields(must(Ranking(production, plans))), " ")
	want := "HotOne 0.70 s 70.0% groups.table 0.50 s 50.0% groups.size 0.50 s 50.0% query.block 0.40 s 40.0% t.filters 0.20 s 20.0%"
	if !strings.Contains(got, want) || !strings.Contains(got, "% Rare 0.10 s") || strings.Contains(got, "Absent") {
		t.Errorf("got %s, want %s and then Rare", got, want)
	}
	runner := &simulation{model: timesOf(nil), random: rand.New(rand.NewPCG(1, 0))}
	tuner := Tuner{Runner: runner, Catalog: cat, Time: time.Hour, Production: production, Observer: runner}
	must(tuner.Tune(t.Context(), plans))
	if first := runner.builds[1][0].Query.Name; first != "HotOne" {
		t.Errorf("the search began with %s", first)
	}
}

func TestSave(t *testing.T) {
	cat, dir := testCatalog(), t.TempDir()
	result, _ := simulate(1, time.Hour, timesOf(map[string]outcome{radix: {ms: 50}}))
	queries := []*ir.Query{planOf(cat, "Q", grouping).Query}
	saved := must(must(OpenFolder(dir, cat, queries)).Save(Outcome{[]Result{result}, result.After}))

	options, _ := must(tuning.Load(dir)).Options(cat, queries, false)
	if got := options["Q"].Forced["groups.table"]; got.Value != "radix" || !strings.Contains(got.Reason, "4 of 4 runs") {
		t.Errorf("the record forces %+v", got)
	}
	for _, name := range []string{"Q.default.pprof", "Q.tuned.pprof", PGOFile} {
		if text := must(ReadProfile(filepath.Join(dir, name))).String(); strings.Contains(text, "secret") || !strings.Contains(text, "findGroups") {
			t.Errorf("%s is:\n%s", name, text)
		}
	}
	saved[0].Name = "<script>"
	if page := string(must(HTML(saved))); strings.Contains(page, "<script>") || strings.Count(page, `class="chosen"`) != 3 {
		t.Errorf("the page is:\n%s", page)
	}

	if err := os.Truncate(filepath.Join(dir, "Q.tuned.pprof"), 40); err != nil {
		t.Fatal(err)
	}
	if _, err := OpenFolder(dir, cat, queries); err == nil || !strings.Contains(err.Error(), "Q.tuned.pprof is damaged") {
		t.Errorf("with a truncated profile, got %v", err)
	}

	queries[0].Name, result.Name, result.After = "Renamed", "Renamed", nil
	must(must(OpenFolder(dir, cat, queries)).Save(Outcome{Results: []Result{result}}))
	if files := must(os.ReadDir(dir)); len(files) != 2 || files[0].Name() != "Renamed.default.pprof" {
		t.Errorf("after a renaming, the folder holds %v", files)
	}
}

func TestAnswers(t *testing.T) {
	cat := testCatalog()
	for _, c := range []struct {
		sql, x, y string // rows end in semicolons, and spaces separate fields
		same      bool
	}{
		{"SELECT a, b FROM t", "x 1;y 2;", "y 2;x 1;", true},
		{"SELECT a, b FROM t", "x 1;y 2;", "x 2;y 1;", false},
		{"SELECT a, b FROM t", "x 1;x 1;y 2;", "x 1;y 2;y 2;", false},
		{"SELECT a, b FROM t ORDER BY a LIMIT 5", "x 1;y 2;", "y 2;x 1;", false},
		{"SELECT a, b FROM t ORDER BY a", "x 1;x 2;", "x 2;x 1;", true},
		{"SELECT a, f FROM t ORDER BY f", "x 0.3;y 0.30000000000000004;", "y 0.3;x 0.30000000000000004;", true},
		{"SELECT a, f FROM t", "x 1e6;y 1e-11;", "x 1e6;y -2e-11;", true},
		{"SELECT a, f FROM t", "x 1;y 2;", "x 2;y 1;", false},
		{"SELECT a, f FROM t", "x 1e-20;", "x 2e-20;", false},
		{"SELECT f FROM t", "1;", "1.000001;", false},
		{"SELECT r FROM t", "1;", "1.000001;", true},
		{"SELECT f FROM t", "NaN;Infinity;", "Infinity;NaN;", true},
		{"SELECT f FROM t", "0;", `\N;`, false},
		{"SELECT f FROM t", "1;", "NaN;", false},
	} {
		digest := func(rows string) *answer {
			a := newAnswer(planOf(cat, "Q", c.sql).Query)
			for piece := range slices.Chunk([]byte(strings.NewReplacer(" ", "\t", ";", "\n").Replace(rows)), 3) {
				must(a.Write(piece))
			}
			return a
		}
		if got := digest(c.x).equal(digest(c.y)); got != c.same {
			t.Errorf("%s: %q and %q: same is %t", c.sql, c.x, c.y, got)
		}
	}
}

func TestJoinChoicesReachTheirInputs(t *testing.T) {
	p := planOf(testCatalog(), "Q", "SELECT count(*) FROM t AS x JOIN t AS y USING (b) WHERE y.a = 'y'")
	c := charge(profileOf(sample{90, "Q", "x", []string{"main.(*qWorker).scanXPage"}}), p)
	got := map[string]time.Duration{}
	for _, choice := range p.Choices {
		got[choice.Name[strings.LastIndex(choice.Name, ".")+1:]] = c.of(choice)
	}
	if got["filter"] != c.total || got["probe"] != 0 || c.total != 90*time.Millisecond {
		t.Errorf("of %v, the choices are charged %v", c.total, got)
	}
}
