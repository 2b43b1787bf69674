package program

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/source"
)

// Connector opens a live server. Programs that need none do not link one.
type Connector func(ctx context.Context, url, database string) (*source.DB, error)

// Connect makes a Connector of live.Open and live.Database.
func Connect[Option any](open func(context.Context, string, ...Option) (*source.DB, error), choose func(string) Option) Connector {
	return func(ctx context.Context, url, database string) (*source.DB, error) {
		return open(ctx, url, choose(database))
	}
}

func (f *flags) Open(ctx context.Context, location string) (*source.DB, error) {
	return f.open(ctx, location, func(first located) (table.Source, error) { return first.open(ctx) })
}

func (l located) open(ctx context.Context) (table.Source, error) {
	settings, err := l.settings()
	if err = cmp.Or(err, checkScheme(l.location)); err != nil {
		return nil, err
	} else if sourceurl.IsServer(l.location) {
		return l.flags.openServer(ctx, l.location, settings)
	}
	return origin.Open(ctx, l.flags.resolved(l.location), settings)
}

// read is open for a dump whose content comes from a stream.
func (l located) read(ctx context.Context, name string, stream io.Reader) (table.Source, error) {
	settings, err := l.settings()
	if err != nil {
		return nil, err
	}
	return origin.Read(ctx, name, stream, settings)
}

func (l located) settings() (origin.Settings, error) {
	settings, err := l.flags.sourceSettings()
	settings.Name = l.name()
	for _, paths := range []*[]string{&settings.SchemaFiles, &settings.Backup.Archives, &settings.Backup.Parents} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			(*paths)[i] = l.flags.resolved(path)
		}
	}
	return settings, err
}

// checkScheme does not quote the location, which may hold a password.
func checkScheme(location string) error {
	if hasScheme(location) && !sourceurl.IsServer(location) && !sourceurl.IsObject(location) {
		return exit.Usagef("a URL as SOURCE must start with postgres:// or postgresql://, or with s3://")
	}
	return nil
}

func (f *flags) openServer(ctx context.Context, url string, settings origin.Settings) (table.Source, error) {
	if err := settings.CheckNoHistory("a live server"); err != nil {
		return nil, err
	} else if f.connect == nil {
		return nil, errors.New("this program was built without support for live servers")
	}
	db, err := f.connect(ctx, url, settings.Database)
	if err != nil {
		return nil, err
	}
	return dump.Declare(ctx, table.SourceOf(db), settings.SchemaFiles)
}

func (f *flags) Schema(ctx context.Context, location string) (string, error) {
	db, err := f.Open(ctx, location)
	if err != nil {
		return "", err
	}
	defer db.Close()
	return db.Schema(ctx)
}

func hasScheme(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	return found && len(scheme) > 1 && !strings.Contains(scheme, "/") // C://dumps is a path
}

func (f *flags) open(ctx context.Context, location string, openFirst func(located) (table.Source, error)) (*source.DB, error) {
	readers := 0
	for _, file := range append([]pair{{value: location}}, f.tables...) {
		if file.value == "-" {
			readers++
		}
	}
	if readers > 1 || readers > 0 && location != "-" && slices.Contains(f.shards, "-") {
		return nil, exit.Usagef("standard input can be read only once")
	}
	tables, err := f.suppliedTables()
	if err != nil {
		return nil, err
	}
	if location == "" && len(tables) > 0 && !f.isSharded() {
		return source.Tables(tables...), nil
	}
	base, err := f.openBase(ctx, location, openFirst)
	if err != nil {
		return nil, err
	} else if len(tables) == 0 {
		return table.NewDB(base), nil
	}
	return source.Overlay(table.NewDB(base), tables...), nil
}

func (f *flags) openBase(ctx context.Context, location string, openFirst func(located) (table.Source, error)) (table.Source, error) {
	if f.isSharded() {
		return f.openFleet(ctx, location, openFirst)
	}
	only, err := f.locate(location)
	if err != nil {
		return nil, exit.Usagef("%v", err)
	}
	return openFirst(only)
}

func (f *flags) Inspect(ctx context.Context, location string) (*runflags.Inspection, error) {
	var replay io.Reader
	var db *source.DB
	stream, name, err := openStream(location)
	switch {
	case err != nil:
	case stream == nil:
		db, err = f.Open(ctx, location)
	default:
		again := &rereading{stream: stream, tempDir: f.settings.TempDir}
		replay = again
		db, err = f.open(ctx, location, func(first located) (table.Source, error) { return first.read(ctx, name, recorder{again}) })
	}
	if err != nil {
		return nil, err
	}
	found, err := held{db, f}.Inspect(ctx)
	found.Replay = replay
	return found, errors.Join(err, db.Close())
}

// openStream opens location if it is standard input or a pipe.
func openStream(location string) (stream *os.File, name string, err error) {
	if location == "-" {
		return os.Stdin, "standard input", nil
	}
	if info, err := os.Stat(location); err != nil || info.IsDir() || info.Mode().IsRegular() {
		return nil, "", nil // opening it says what is wrong
	}
	stream, err = os.Open(location)
	return stream, location, err
}
