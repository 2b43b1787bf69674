package difftest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/pgspecialize/specialize/gen/difftest/internal/sqlgen"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/compile"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/toolchain"
	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// trial is one query on its way to being compared.
type trial struct {
	sqlgen.Query
	name     string
	origin   string     // how to run it again
	random   *rand.Rand // for its plan and its run flags
	unforced bool       // whether the planner keeps all its choices

	checked *ir.Query
	plan.Options
	program string
	err     error // from generating or compiling it
}

// inputFor reads a source's schema, for a program that reads that source, or if portable, any.
func inputFor(ctx context.Context, t *testing.T, s source, portable bool) (compile.Input, check.Options) {
	found, err := program.NewFlags(program.Connect(live.Open, live.Database)).Inspect(ctx, s.location)
	if err != nil {
		t.Fatal(err)
	}
	input := compile.Input{Package: "main", Program: true, NoHeap: !found.Heap && !portable}
	stored := found.StoredGenerated && !portable
	input.Catalog, err = ddl.Build([]*diag.File{{Name: "schema", Text: found.Schema}},
		ddl.Options{FromSource: true, StoredGenerated: stored, Describe: check.Describe})
	if err != nil {
		t.Fatal(err)
	}
	return input, check.Options{StoredGenerated: stored}
}

// build gives each trial a program or an error.
func build(t *testing.T, schemaFrom source, portable bool, trials []*trial) {
	buildFor(t.Context(), t, schemaFrom, portable, trials)
}

// buildFor is build with a context that may have a focus.
func buildFor(ctx context.Context, t *testing.T, schemaFrom source, portable bool, trials []*trial) {
	input, options := inputFor(ctx, t, schemaFrom, portable)
	var sound []*trial
	for _, tr := range trials {
		tr.err = catchPanic(func() error { return tr.prepare(input, options) })
		if tr.err == nil {
			sound = append(sound, tr)
		}
	}
	link(t, input, schemaFrom.kind == "live" || portable, sound)
}

func catchPanic(work func() error) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = fmt.Errorf("panic: %v\n%s", raised, debug.Stack())
		}
	}()
	return work()
}

// prepare checks the query, and for some overrides the planner's choices.
func (tr *trial) prepare(input compile.Input, options check.Options) (err error) {
	tr.checked, err = check.Statement(input.Catalog, &diag.File{Name: "query", Text: tr.SQL}, options)
	if err != nil {
		return err
	}
	tr.checked.Name, tr.Forced, tr.NoHeap = tr.name, map[string]plan.Forced{}, input.NoHeap
	if !tr.unforced && tr.random.IntN(2) == 0 {
		if err := tr.imagineTuning(); err != nil {
			return err
		}
	}
	// One at a time, since each choice may change which others there are.
	for left := tr.random.IntN(3) * 3; ; left-- {
		p, err := plan.Build(tr.checked, tr.Options)
		if err != nil || left == 0 || tr.unforced || len(p.Choices) == 0 {
			return err
		}
		choice := p.Choices[tr.random.IntN(len(p.Choices))]
		tr.Forced[choice.Name] = plan.Forced{Value: choice.Alternatives[tr.random.IntN(len(choice.Alternatives))]}
	}
}

// imagineTuning has the query bet on shapes that its data may or may not have.
func (tr *trial) imagineTuning() error {
	p, err := plan.Build(tr.checked, plan.Options{})
	if err != nil {
		return err
	}
	tr.Seen, tr.Forced[plan.DataChoice] = seen.New(), plan.Forced{Value: "seen"}
	for _, scan := range p.Scans() {
		tr.Seen.Hot, tr.Seen.Rows[scan.Step] = append(tr.Seen.Hot, scan.Step), 1<<tr.random.IntN(24)
		for _, c := range scan.Read() {
			layout := seen.Layout{Filled: tr.random.IntN(8) == 0, Scale: new(tr.random.IntN(3))}
			if length, ok := c.Type.MaxCharacters(); tr.random.IntN(8) == 0 {
				layout.Length = 1 + map[bool]int{true: length, false: tr.random.IntN(6)}[ok]
			}
			tr.Seen.Layouts[seen.Key(scan.Table.Schema+"."+scan.Table.Name, c.Name)] = layout
			tr.Seen.Values[seen.Key(scan.Step, c.Name)] = seen.Values{
				Distinct: 1 << tr.random.IntN(7), Span: 1 << tr.random.IntN(8), Run: float64(1 + tr.random.IntN(3)),
			}
		}
	}
	return nil
}

// link compiles the trials into one program. If that fails, it halves them to find the cause.
func link(t *testing.T, input compile.Input, withLive bool, trials []*trial) {
	if len(trials) == 0 {
		return
	}
	input.Queries, input.Options, input.Beam = nil, map[string]plan.Options{}, trials[0].Shards > 0
	for _, tr := range trials {
		input.Queries, input.Options[tr.name] = append(input.Queries, tr.checked), tr.Options
	}
	path := filepath.Join(t.TempDir(), "program")
	err := catchPanic(func() error {
		files, err := compile.Files(input)
		if err != nil {
			return err
		}
		files["specialize.main.go"], err = mainOf(input.Beam, withLive)
		if err != nil {
			return err
		}
		return toolchain.Program{Files: files, RunsHere: true, Beam: input.Beam && *onPrism}.Build(t.Context(), t.TempDir(), path)
	})
	if err != nil && len(trials) > 1 {
		link(t, input, withLive, trials[:len(trials)/2])
		link(t, input, withLive, trials[len(trials)/2:])
		return
	}
	for _, tr := range trials {
		tr.program, tr.err = path, err
	}
}
