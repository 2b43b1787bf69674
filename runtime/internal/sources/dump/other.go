package dump

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/load"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// notADump says that the input is a script for package load: one that pg_dump
// did not write, or a dump of a schema that someone has added rows to.
type notADump struct {
	saved  *readers.Saved // its text, if it came from a stream
	syntax script.Syntax
}

func (*notADump) Error() string { return "it is a script, and not a dump" }

func saveScript(text io.Reader, syntax script.Syntax) error {
	saved, err := readers.Save(text)
	if err != nil {
		return err
	}
	return &notADump{saved, syntax}
}

// recording keeps the start of a stream until that is known to be a dump.
type recording struct {
	on   bool
	text []byte
}

func (r *recording) Write(p []byte) (int, error) {
	const most = 16 << 20
	r.on = r.on && len(r.text) < most
	if r.on {
		r.text = append(r.text, p...)
	}
	return len(p), nil
}

func (r *recording) save(rest io.Reader, syntax script.Syntax) error {
	if !r.on {
		return errors.New("it has statements that pg_dump did not write, too far into a stream to go back: save it to a file")
	}
	return saveScript(io.MultiReader(bytes.NewReader(r.text), rest), syntax)
}

// checkScript spares reading all of a file whose start shows that it is not SQL.
func (c *content) checkScript() error {
	head, err := c.Peek(scriptHead)
	text := strings.TrimPrefix(string(head), byteOrderMark)
	switch first, _ := sqltext.Next(text, 0); {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(head) == 0:
		return errors.New("it is empty")
	case strings.HasPrefix(text, "-\x00-\x00"), strings.HasPrefix(text, "\x00-\x00-"):
		return errors.New("it is in UTF-16 without a byte order mark: convert it to UTF-8")
	case c.kind != other && c.kind != plainScript && c.kind != windowsScript, strings.Contains(text, "\x00"):
	case first.Kind >= sqltext.Comment, script.IsVerb(first), strings.Contains(strings.ToLower(text), "create "):
		return nil
	}
	return load.ErrNotSQL
}

func newScriptReader(text io.Reader, syntax script.Syntax) *script.Reader {
	r := script.NewReader(text, 0, syntax)
	r.SkipPrefix(byteOrderMark)
	return r
}

func (s *source) scriptFile(other *notADump) load.File {
	if saved := other.saved; saved != nil {
		s.closers = append(s.closers, saved)
		return load.File{Name: s.name, Size: saved.Size(), Closer: s, Read: func(m readers.Meter) (*script.Reader, io.Closer, error) {
			return newScriptReader(m.Over(io.NewSectionReader(saved, 0, saved.Size())), other.syntax), io.NopCloser(nil), nil
		}}
	}
	return load.File{Name: s.name, Size: s.file.size, Closer: s, Read: func(m readers.Meter) (*script.Reader, io.Closer, error) {
		c, err := unwrap(m.Over(s.file.from(0)), s.file.size > smallFile)
		if err != nil {
			return nil, nil, err
		}
		return newScriptReader(c.text(), c.syntax), c, nil
	}}
}

// Declare adds the declarations of some SQL files to a source that is not a dump. If that fails, it closes the source.
func Declare(ctx context.Context, base table.Source, schemaFiles []string) (table.Source, error) {
	declarations, err := readDeclarations(ctx, schemaFiles)
	if err != nil {
		return nil, errors.Join(err, base.Close())
	}
	return declarations.Over(base), nil
}

func readDeclarations(ctx context.Context, paths []string) (declarations load.Declarations, _ error) {
	for _, path := range paths {
		handle, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("--schema: %w", err)
		}
		declarations, err = addDeclarations(declarations, readers.Meter{Context: ctx}.Over(handle))
		err = errors.Join(err, handle.Close())
		if err != nil {
			return nil, fmt.Errorf("--schema %s: %w", path, err)
		}
	}
	return declarations, nil
}

func addDeclarations(declarations load.Declarations, stream io.Reader) (load.Declarations, error) {
	c, err := unwrap(stream, false)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if err := c.checkScript(); errors.Is(err, load.ErrNotSQL) {
		return nil, errors.New("it is not SQL text: if it is an archive, `specialize schema` prints its tables")
	} else if err != nil {
		return nil, err
	}
	return declarations.Add(newScriptReader(c.text(), c.syntax))
}
