package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/pgspecialize/specialize/gen/internal/buildcache"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/compile"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/launch"
	"github.com/pgspecialize/specialize/gen/internal/templates"
	"github.com/pgspecialize/specialize/gen/internal/toolchain"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// Query compiles one statement for a source, unless the cache has it, and runs
// it on this process's standard streams. On success it may not return.
func Query(ctx context.Context, source Source, sql string) error {
	var saved savedStreams
	defer saved.close()
	source, err := saved.saveAttached(ctx, source)
	if err != nil {
		return err
	}
	return queryTo(ctx, source, sql, nil)
}

// queryTo always returns, unless output is nil.
func queryTo(ctx context.Context, source Source, sql string, output io.Writer) error {
	cache, err := buildcache.Open()
	if err != nil {
		return err
	}
	found, err := source.inspectAll(ctx, cache, sql)
	if err != nil {
		return err
	}
	recorded := cachedTuning(found, sql)
	inputs := []string{found.Schema, sql, string(recorded), toolchain.Tags(), fmt.Sprint(found.Heap, found.StoredGenerated, source.allClients()), describeAttached(found)}
	program, err := cache.Program(inputs, func() (buildcache.Recipe, error) {
		input, err := tunedStatement(source.measuredAll(ctx, found, sql), sql, recorded)
		if err != nil {
			return buildcache.Recipe{}, err
		}
		p, err := programOf(input, source.allClients())
		return recipeFor(ctx, p), err
	})
	if err != nil {
		return err
	}
	defer program.Close()
	command := commandFor(source, found)
	command.Path, command.Output = program.Name(), output
	return command.Run(ctx)
}

func recipeFor(ctx context.Context, p toolchain.Program) buildcache.Recipe {
	p.RunsHere = true
	return buildcache.Recipe{Code: append(p.Code(), toolchain.Tags()), Build: func(scratch, output string) error {
		defer time.AfterFunc(slowBuild, explainDelay).Stop()
		return p.Build(ctx, scratch, output)
	}}
}

// slowBuild is longer than a query takes to build once Go's cache has the runtime.
const slowBuild = 4 * time.Second

func explainDelay() {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprintln(os.Stderr, "specialize: compiling the runtime; later queries will start sooner")
	}
}

func commandFor(source Source, found *runflags.Inspection) launch.Command {
	var command launch.Command
	location := source.Location
	if found.Replay != nil {
		command.Input = found.Replay
		if location != "-" {
			command.InputBeside, location = true, launch.InputPath
		}
	}
	args, environment := source.launching(location)
	command.Args, command.Env = append([]string{"specialize", "Query"}, args...), environment
	if source.Attached != nil {
		command.Env = append(command.Env, source.attachedVariable())
	}
	return command
}

// environmentWith passes the source in the environment, since a URL may hold a password.
func environmentWith(location string) []string {
	const assignment = runflags.SourceVariable + "="
	others := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, assignment) })
	return append(others, assignment+location)
}

// ExplainQuery returns the plan that Query would run, or with beam its stages.
func ExplainQuery(ctx context.Context, source Source, sql string, beam bool) (string, error) {
	var saved savedStreams
	defer saved.close()
	source, err := saved.saveAttached(ctx, source)
	if err != nil {
		return "", err
	}
	found, err := source.inspectAll(ctx, nil, sql)
	if err != nil {
		return "", err
	}
	input, err := tunedStatement(source.measuredAll(ctx, found, sql), sql, cachedTuning(found, sql))
	if err != nil {
		return "", err
	}
	input.Beam = beam
	return compile.Explain(input)
}

func checkStatement(found *runflags.Inspection, sql string) (compile.Input, error) {
	cat, err := catalogOf(found)
	if err == nil {
		err = attachCatalogs(cat, found)
	}
	if err != nil {
		return compile.Input{}, err
	}
	query, err := check.Statement(cat, &diag.File{Name: "query", Text: sql}, check.Options{StoredGenerated: found.StoredGenerated})
	return compile.Input{Catalog: cat, Queries: []*ir.Query{query}, NoHeap: !anyHeap(found)}, err
}

// programOf generates the main package that runs the queries.
func programOf(input compile.Input, linked clients) (toolchain.Program, error) {
	input.Program, input.Package = true, "main"
	files, err := compile.Files(input)
	if err != nil {
		return toolchain.Program{}, err
	}
	files["specialize.main.go"], err = templates.Render("main.go", templates.Data{Live: linked.live, S3: linked.s3, Arrow: linked.arrow, Beam: input.Beam})
	return toolchain.Program{Files: files, Beam: input.Beam}, err
}
