package program

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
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
	return f.open(location, func(settings origin.Settings) (table.Source, error) {
		switch {
		case runflags.IsURL(location):
			return f.openServer(ctx, location, settings)
		case hasScheme(location) && !runflags.IsObjectURL(location): // and perhaps a password, so it is not quoted
			return nil, exit.Usagef("a URL as SOURCE must start with postgres:// or postgresql://, or with s3://")
		}
		return origin.Open(ctx, location, settings)
	})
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

func (f *flags) open(location string, openBase func(origin.Settings) (table.Source, error)) (*source.DB, error) {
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
	settings, err := f.sourceSettings()
	if err != nil {
		return nil, err
	}
	base, err := openBase(settings)
	if err != nil {
		return nil, err
	} else if len(tables) == 0 {
		return table.NewDB(base), nil
	}
	return source.Overlay(table.NewDB(base), tables...), nil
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
		db, err = f.open(location, func(settings origin.Settings) (table.Source, error) {
			return origin.Read(ctx, name, recorder{again}, settings)
		})
	}
	if err != nil {
		return nil, err
	}
	found, err := held{db, f, location}.Inspect(ctx)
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
