package program

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump"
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
	return f.open(location, func() (*source.DB, error) {
		switch {
		case !runflags.IsURL(location) && hasScheme(location): // and perhaps a password, so it is not quoted
			return nil, exit.Usagef("a URL as SOURCE must start with postgres:// or postgresql://")
		case !runflags.IsURL(location):
			return source.Open(ctx, location, f.sourceOptions()...)
		case f.connect == nil:
			return nil, errors.New("this program was built without support for live servers")
		}
		db, err := f.connect(ctx, location, f.database)
		if err != nil {
			return nil, err
		}
		declared, err := dump.Declare(ctx, table.SourceOf(db), f.schemaFiles)
		return table.NewDB(declared), err
	})
}

func (f *flags) sourceOptions() []source.Option {
	options := []source.Option{source.Database(f.database)}
	for _, path := range f.schemaFiles {
		options = append(options, source.SchemaFile(path))
	}
	return options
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

func (f *flags) open(location string, openBase func() (*source.DB, error)) (*source.DB, error) {
	readers := 0
	for _, file := range append([]pair{{value: location}}, f.tables...) {
		if file.value == "-" {
			readers++
		}
	}
	if readers > 1 {
		return nil, exit.Usagef("standard input can be read only once")
	}
	tables, err := f.suppliedTables()
	if err != nil {
		return nil, err
	}
	if location == "" && len(tables) > 0 {
		return source.Tables(tables...), nil
	}
	db, err := openBase()
	if err != nil || len(tables) == 0 {
		return db, err
	}
	return source.Overlay(db, tables...), nil
}

func (f *flags) Inspect(ctx context.Context, location string) (*runflags.Inspection, error) {
	var found runflags.Inspection
	var db *source.DB
	stream, name, err := openStream(location)
	switch {
	case err != nil:
	case stream == nil:
		db, err = f.Open(ctx, location)
	default:
		again := &replay{stream: stream, tempDir: f.tempDir}
		found.Replay = again
		db, err = f.open(location, func() (*source.DB, error) {
			return source.Read(ctx, name, recorder{again}, f.sourceOptions()...)
		})
	}
	if err != nil {
		return nil, err
	}
	formats := table.SourceOf(db).Formats()
	found.Heap = formats&table.Heap != 0
	found.StoredGenerated = len(f.tables) == 0 && (formats == table.Heap || runflags.IsURL(location))
	found.Schema, err = db.Schema(ctx)
	return &found, errors.Join(err, db.Close())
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
