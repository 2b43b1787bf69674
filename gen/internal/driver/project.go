// Package driver does the work of the specialize command: one function for each subcommand.
package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/compile"
	"github.com/pgspecialize/specialize/gen/internal/config"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/outdir"
	"github.com/pgspecialize/specialize/gen/internal/toolchain"
	"github.com/pgspecialize/specialize/gen/internal/tune"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/printable"
)

// project is a config file with its schema and queries, checked.
type project struct {
	config *config.Config
	input  compile.Input
}

// loadProject also applies the choices that tune has recorded.
func loadProject(configPath string) (*project, error) {
	p, err := loadUntuned(configPath)
	if err != nil {
		return nil, err
	}
	record, err := tuning.Load(p.config.Profiles)
	if err != nil {
		return nil, err
	}
	var warnings []string
	p.input.Options, warnings = record.Options(p.input.Catalog, p.input.Queries, false)
	for _, warning := range warnings {
		fmt.Fprintln(printable.Lines(os.Stderr), "specialize: warning:", warning)
	}
	return p, nil
}

func loadUntuned(configPath string) (*project, error) {
	c, err := config.Load(configPath)
	if err != nil {
		return nil, err
	}
	p := &project{c, compile.Input{Package: c.Package, Shards: c.Shards}}
	schema, schemaErr := p.read(c.Schema)
	queries, queriesErr := p.read(c.Queries)
	if err := errors.Join(schemaErr, queriesErr); err != nil {
		return nil, err
	}
	p.input.Catalog, err = ddl.Build(schema, ddl.Options{Describe: check.Describe})
	if err != nil {
		return nil, err
	}
	var writes []string
	p.input.Queries, err = check.Files(p.input.Catalog, queries, check.Options{Skip: c.Skip, PassOver: func(statement *ir.Query) {
		writes = append(writes, cmp.Or(statement.Name, statement.Pos.String()))
	}})
	if writes != nil {
		fmt.Fprintln(printable.Lines(os.Stderr), "specialize: notice: passed over", describeWrites(writes))
	}
	return p, err
}

func describeWrites(names []string) string {
	const shown = 10
	if len(names) == 1 {
		return "1 statement that writes: " + names[0]
	}
	text := fmt.Sprintf("%d statements that write: %s", len(names), strings.Join(names[:min(len(names), shown)], ", "))
	if len(names) > shown {
		text += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return text
}

// read names files relative to the config, so that output does not depend on
// the working folder.
func (p *project) read(paths []string) ([]*diag.File, error) {
	files, err := ddl.ReadFiles(paths)
	for _, file := range files {
		file.Name = p.relative(file.Name)
	}
	for _, path := range paths {
		p.input.Sources = append(p.input.Sources, p.relative(path))
	}
	return files, err
}

func (p *project) relative(path string) string {
	dir, dirErr := filepath.Abs(p.config.Dir)
	target, targetErr := filepath.Abs(path)
	if relative, err := filepath.Rel(dir, target); errors.Join(dirErr, targetErr, err) == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// changes returns the package's files, and how its folder differs from them.
func (p *project) changes() (map[string][]byte, []outdir.Change, error) {
	p.input.Beam = p.config.Beam
	files, err := compile.Files(p.input)
	if err != nil {
		return nil, nil, err
	}
	changes, err := outdir.Compare(p.config.Out, files)
	return files, changes, err
}

// Generate writes the package that a config file describes.
func Generate(ctx context.Context, configPath string) error {
	p, err := loadProject(configPath)
	if err != nil {
		return err
	}
	files, changes, err := p.changes()
	if err != nil {
		return err
	}
	if err := toolchain.TypeCheck(ctx, p.config.Out, files); err != nil {
		return err
	}
	return outdir.Apply(changes)
}

// Diff writes what Generate would change, and fails if that is anything.
func Diff(configPath string, out io.Writer) error {
	p, err := loadProject(configPath)
	if err != nil {
		return err
	}
	_, changes, err := p.changes()
	if err != nil || len(changes) == 0 {
		return err
	}
	for _, change := range changes {
		if _, err := fmt.Fprint(out, change); err != nil {
			return err
		}
	}
	return fmt.Errorf("package %s is out of date: run `specialize generate`", p.config.Package)
}

// Explain returns the plans of a config file's queries, or with beam their stages.
func Explain(configPath string, beam bool) (string, error) {
	p, err := loadProject(configPath)
	if err != nil {
		return "", err
	}
	p.input.Beam = beam
	return compile.Explain(p.input)
}

// BuildOptions say what kind of program Build makes.
type BuildOptions struct {
	Arrow bool // it can write Parquet and Arrow
	Beam  bool // it runs its queries on Apache Beam
}

// Build makes one static program of a config file's queries.
func Build(ctx context.Context, configPath, output string, options BuildOptions) error {
	if info, err := os.Stat(output); err == nil && info.IsDir() {
		return exit.Usagef("%s is a folder: -o names the program's file", output)
	}
	p, err := loadProject(configPath)
	if err != nil {
		return err
	}
	if len(p.input.Queries) == 0 {
		return fmt.Errorf("%s has no queries to build", configPath)
	}
	if p.input.Beam = options.Beam; options.Beam {
		return p.build(ctx, clients{s3: true, arrow: options.Arrow}, output)
	}
	err = p.build(ctx, clients{live: true, s3: true, arrow: options.Arrow}, output)
	if errors.Is(err, toolchain.ErrNoModules) { // building the command has downloaded all but the client of S3
		if err = p.build(ctx, clients{live: true, arrow: options.Arrow}, output); err == nil {
			fmt.Fprintln(os.Stderr, "specialize: warning: the program cannot read s3:// URLs, because the modules for that could not be downloaded")
		}
	}
	return err
}

func (p *project) build(ctx context.Context, linked clients, output string) error {
	program, err := programOf(p.input, linked)
	if err != nil {
		return err
	}
	if profile := filepath.Join(p.config.Profiles, tune.PGOFile); exists(profile) {
		if _, err := tune.ReadProfile(profile); err != nil {
			return err
		}
		program.Profile = profile
	}
	scratch, err := os.MkdirTemp("", "specialize-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return program.Build(ctx, scratch, output)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
