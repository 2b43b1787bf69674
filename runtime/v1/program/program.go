// Package program is the main function of the programs that specialize builds:
// flags, opening the source, and printing rows.
//
// Like everything under runtime/v1, it is for generated code only.
package program

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/internal/progress"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	runoptions "github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

// Query is one of a program's queries.
type Query struct {
	Name     string
	Params   []string
	Optional []string // those of Params that are NULL unless they are given
	Columns  []Column
	// Run gives every row to out. The parameters are text, in the order of Params.
	Run func(ctx context.Context, db *source.DB, params []string, out *Output, options ...run.Option) error
}

// NullParam is the text of a parameter that is NULL. No argument can hold it.
const NullParam = "\x00"

// Column is a column of a query's result.
type Column struct {
	Name       string
	RightAlign bool
	Type       string // as SQL spells it; text stands for the types that are not built in
}

// Main runs the query that the arguments name, and exits. Without connect, the
// program cannot read a live server.
func Main(queries []Query, connect Connector) {
	(&program{queries: queries, flags: flags{connect: connect}}).runAndExit()
}

func (p *program) runAndExit() {
	p.name, p.stdout, p.stderr = filepath.Base(os.Args[0]), os.Stdout, os.Stderr
	exit.Run(p.name, func(ctx context.Context) error { return p.main(ctx, os.Args[1:]) })
}

type program struct {
	name           string
	queries        []Query
	stdout, stderr io.Writer
	flags          flags
	delegate       Delegate // nil if queries run here
}

func (p *program) main(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet(p.name, pflag.ContinueOnError)
	set.Usage = func() { fmt.Fprint(p.stdout, p.help(set)) }
	p.flags.Define(set)
	p.flags.DefineOutput(set)
	if p.delegate != nil {
		p.delegate.Define(set)
	}
	if err := set.Parse(args); errors.Is(err, pflag.ErrHelp) {
		return nil
	} else if err != nil {
		return exit.Usagef("%v (see %s --help)", err, p.name)
	}
	location := cmp.Or(set.Arg(1), os.Getenv(runflags.SourceVariable))
	if set.NArg() == 0 || set.NArg() > 2 || location == "" && len(p.flags.tables) == 0 && len(p.flags.shards) == 0 {
		return exit.Usagef("want a query's name and a SOURCE\n\n%s", strings.TrimSpace(p.help(set)))
	}
	var names []string
	for _, query := range p.queries {
		names = append(names, query.Name)
	}
	i := slices.Index(names, set.Arg(0))
	if i < 0 {
		return exit.Usagef("the first argument is not one of the queries: %s%s", strings.Join(names, ", "), suggest.Hint(set.Arg(0), names))
	}
	params, err := p.flags.paramValues(p.queries[i].Params, p.queries[i].Optional)
	if err != nil {
		return err
	}
	if err := p.flags.CheckOutput(location); err != nil {
		return err
	}
	return profiled(p.flags.cpuProfile, func() error {
		return p.flags.output.deliver(ctx, p.stdout, func(to io.Writer) error { return p.run(ctx, &p.queries[i], location, params, to) })
	})
}

func (p *program) help(set *pflag.FlagSet) string {
	others := "an s3:// URL of any of those, a postgres:// URL, or - for standard input"
	if p.delegate != nil {
		others = "or an s3:// URL of any of those"
	}
	text := fmt.Sprintf("Usage:\n  %s QUERY SOURCE [flags]\n\n"+
		"SOURCE is a data directory, a physical backup or a repository of them, a pg_dump file or folder,\n%s.\n\nQueries:\n", p.name, others)
	for _, query := range p.queries {
		text += "  " + query.Name
		for _, param := range query.Params {
			if slices.Contains(query.Optional, param) {
				text += " [--param " + param + "=VALUE]"
			} else {
				text += " --param " + param + "=VALUE"
			}
		}
		text += "\n"
	}
	return text + "\nFlags:\n" + set.FlagUsages()
}

func profiled(path string, work func() error) error {
	if path == "" {
		return work()
	}
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("--cpuprofile: %w", err)
	}
	err = pprof.StartCPUProfile(file)
	if err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}

func (p *program) run(ctx context.Context, query *Query, location string, params []string, stdout io.Writer) (err error) {
	answer := func(call Call) error { return p.delegate.Run(ctx, call) }
	if p.delegate == nil {
		db, openErr := p.flags.openWithAttached(ctx, location)
		if openErr != nil {
			return openErr
		}
		defer func() { err = cmp.Or(err, db.Close()) }()
		answer = func(call Call) error { return query.Run(ctx, db, params, call.Out, call.Options...) }
	}

	stats := figures{Seen: seen.New()}
	format, err := p.flags.outputFormat(stdout)
	if err != nil {
		return err
	}
	stderr := p.stderr
	warn := func(message string) { fmt.Fprintf(stderr, "%s: warning: %s\n", p.name, message) }
	options := append(slices.Clip(p.flags.options), run.TempDir(p.flags.settings.TempDir), run.TimeZone(p.flags.timeZone), run.Record(&stats.Stats),
		func(set *runoptions.Set) { set.Seen = stats.Seen },
		run.Warnings(warn))
	if progress.Shows(stderr) {
		bar := newScanProgress(stderr, time.Now())
		defer bar.Erase()
		options = append(options, run.Progress(func(done, total int64) { bar.update(time.Now(), done, total) }))
		stderr = bar.Around(stderr)
		if isTerminal(stdout) {
			stdout = bar.Around(stdout)
		}
	}
	stderr = printable.Lines(stderr)
	out, err := p.flags.outputFor(stdout, format, query.Columns, warn)
	if err != nil {
		return err
	}
	out.expandIf(p.flags.expanded)
	if raised := fault.Catch(func() { err = answer(Call{query, location, p.flags.Args(), params, out, options}) }); raised != nil || err != nil {
		return p.flags.explainOptions(cmp.Or(raised, err))
	}
	if err := out.finish(); err != nil {
		return err
	}
	stats.RowsReturned = out.rowCount()
	return p.flags.report(stats, stderr)
}

// figures are what tune reads of a run.
type figures struct {
	run.Stats
	Seen *seen.Data
}

// report gives a run's figures to whoever asked for them.
func (f *flags) report(stats figures, stderr io.Writer) error {
	if f.stats {
		fmt.Fprintln(stderr, stats.Stats)
	}
	if f.statsFile == "" {
		return nil
	}
	text, err := json.Marshal(stats)
	if err != nil {
		return err
	}
	return os.WriteFile(f.statsFile, text, 0o600)
}

func isTerminal(writer io.Writer) bool {
	file, ok := writer.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
