package tests

import (
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/graphx"
	pipepb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/pipeline_v1"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/passert"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/beam/internal/submit"
	"github.com/pgspecialize/specialize/beam/internal/tests/kinds"
	"github.com/pgspecialize/specialize/beam/pgbeam"
	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/pg"
)

func TestMain(m *testing.M) {
	register.Function1x2(keyByRow)
	register.Function3x0(ungroup)
	register.Function1x1(wrap)
	register.Function1x1(unwrap)
	register.Function1x1(printRow)
	register.Function1x1(spoilText)
	register.Function1x1(quoteText)
	register.Function1x1(onLoopback)
	flag.Parse()
	beam.Init()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	pgtest.MainWithCache(m)
}

func keyByRow(row kinds.SamplesRow) (key, value kinds.SamplesRow) { return row, row }

func ungroup(key kinds.SamplesRow, _ func(*kinds.SamplesRow) bool, emit func(kinds.SamplesRow)) {
	emit(key)
}

// wrapper is a user's own type, which Beam's coder of rows encodes.
type wrapper struct {
	Row    kinds.SamplesRow
	Amount pg.Null[pg.Numeric]
	Host   pg.Null[pg.Inet]
}

func wrap(row kinds.SamplesRow) wrapper { return wrapper{row, row.Amount, row.Host} }

func unwrap(w wrapper) kinds.SamplesRow {
	w.Row.Amount, w.Row.Host = w.Amount, w.Host
	return w.Row
}

func printRow(row beam.T) string { return strings.TrimSuffix(fmt.Sprint(row)[1:], "}") }

const invalidText = "\xff\x00\xc3"

func spoilText(row kinds.SamplesRow) kinds.SamplesRow {
	row.Words = pg.Some(invalidText)
	return row
}

func quoteText(row kinds.SamplesRow) string { return fmt.Sprintf("%q", row.Words.V) }

// onLoopback looks while a job runs, for Prism and the pool of workers.
func onLoopback([]byte) error { return checkListeners(os.Getpid(), 2) }

func TestTransforms(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, read(t, "kinds/schema.sql")+read(t, "testdata/samples.sql"))
	lines := func(sql string) []string {
		output := server.Run(t, "\\f ' '\n\\pset null NULL\nSET TimeZone = UTC;\n"+sql)
		return strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	}
	wantSamples := lines("SELECT * FROM samples WHERE id >= 1")
	wantMoods := lines("SELECT mood, count(*) FROM samples WHERE words IS DISTINCT FROM 'unwanted' GROUP BY mood")
	over := pgbeam.Fleet{Shards: server.Deal(t), Partitions: 3}

	t.Run("rows survive shuffles", func(t *testing.T) {
		pipeline, s := beam.NewPipelineWithRoot()
		samples, err := kinds.SamplesTransform(over, 1).Expand(s)
		check(t, err)
		moods, err := kinds.MoodsTransform(over, "unwanted").Expand(s)
		check(t, err)
		last, err := kinds.SamplesTransform(over, 4).Expand(s)
		check(t, err)
		none, err := kinds.SamplesTransform(over, 5).Expand(s)
		check(t, err)

		samples = beam.ParDo(s, ungroup, beam.GroupByKey(s, beam.ParDo(s, keyByRow, samples)))
		samples = beam.ParDo(s, unwrap, beam.Reshuffle(s, beam.ParDo(s, wrap, samples)))
		passert.EqualsList(s, beam.ParDo(s, printRow, samples), wantSamples)
		passert.EqualsList(s, beam.ParDo(s, printRow, moods), wantMoods)
		passert.Equals(s, beam.ParDo(s, quoteText, beam.Reshuffle(s, beam.ParDo(s, spoilText, last))), fmt.Sprintf("%q", invalidText))
		passert.Empty(s, none)
		if runtime.GOOS == "linux" {
			beam.ParDo0(s, onLoopback, beam.Impulse(s))
		}
		check(t, pgbeam.Run(t.Context(), pipeline))
	})

	t.Run("a task's error comes back alone", func(t *testing.T) {
		pipeline, s := beam.NewPipelineWithRoot()
		damaged := t.TempDir() + "/damaged.sql"
		check(t, os.WriteFile(damaged, []byte(read(t, "kinds/schema.sql")+"COPY samples (id) FROM stdin;\nseven\n\\.\n"), 0o600))
		_, err := kinds.SamplesTransform(pgbeam.Fleet{Shards: []string{damaged}}, 1).Expand(s)
		check(t, err)
		message := fmt.Sprint(pgbeam.Run(t.Context(), pipeline))
		if !strings.Contains(message, "damaged.sql") || !strings.Contains(message, `"seven"`) || strings.Contains(message, "bundle") {
			t.Errorf("got the error %s", message)
		}
	})

	t.Run("every task suits Prism", func(t *testing.T) {
		pipeline, s := beam.NewPipelineWithRoot()
		for range 2 {
			_, err := kinds.MoodsTransform(over, "").Expand(s)
			check(t, err)
		}
		edges, _, err := pipeline.Build()
		check(t, err)
		graph, err := graphx.Marshal(edges, &graphx.Options{Environment: &pipepb.Environment{}})
		check(t, err)
		check(t, submit.SuitPrism(graph))
		tasks := 0
		for _, transform := range graph.GetComponents().GetTransforms() {
			var parDo pipepb.ParDoPayload
			check(t, proto.Unmarshal(transform.GetSpec().GetPayload(), &parDo))
			tasks += len(parDo.GetSideInputs())
			if len(parDo.GetSideInputs()) != len(parDo.GetStateSpecs()) {
				t.Errorf("%s was passed over", transform.GetUniqueName())
			}
		}
		if tasks == 0 {
			t.Error("found no task")
		}
	})

	t.Run("refusals", func(t *testing.T) {
		_, s := beam.NewPipelineWithRoot()
		if _, err := kinds.SamplesTransform(pgbeam.Fleet{}, 1).Expand(s); err == nil {
			t.Error("a fleet of no shards was accepted")
		}
		if _, err := (pgbeam.PTransform[kinds.SamplesRow]{}).Expand(s); err == nil {
			t.Error("a transform of no query was accepted")
		}
	})
}
