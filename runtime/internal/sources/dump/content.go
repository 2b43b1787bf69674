package dump

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/transcode"
	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/archive"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

const (
	// maxWrappings bounds how many times over a dump may have been compressed.
	maxWrappings = 3
	// scriptHead is how much of a file is looked at to tell whether it is SQL, and how its lines end.
	scriptHead = 16 << 10
)

// content is a file with any compression undone, and UTF-16 made UTF-8.
type content struct {
	*bufio.Reader
	kind    kind
	syntax  script.Syntax
	closers []io.Closer
}

func (c *content) Close() error { return readers.CloseAll(c.closers) }

// unwrap decompresses on a goroutine of its own if ahead.
func unwrap(stream io.Reader, ahead bool) (*content, error) {
	c := &content{}
	if err := c.unwrap(stream, ahead); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *content) unwrap(stream io.Reader, ahead bool) error {
	for range maxWrappings + 1 {
		c.Reader = bufio.NewReaderSize(stream, scriptHead)
		head, err := c.Peek(archive.TarHeaderSize)
		if c.syntax.Recoded && bytes.HasPrefix(head, []byte(byteOrderMark+archive.Magic)) {
			return errors.New("the archive was turned into UTF-16 text, as when PowerShell redirects pg_dump's output: dump it again with --file")
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		c.kind = kindOf(head)
		switch c.kind {
		case compressed:
			inner, err := decompress.Open(decompress.Detect(head), c.Reader, stream)
			if err != nil {
				return err
			}
			if ahead {
				inner = decompress.Ahead(inner)
			}
			c.closers, stream = append(c.closers, inner), inner
		case wideText:
			c.syntax.Recoded, stream = true, transcode.NewReader(c.Reader, transcode.MarkedUTF16(head))
		default:
			return nil
		}
	}
	return fmt.Errorf("it is compressed more than %d times over", maxWrappings)
}

// isVerbatim reports whether the text is the stream itself, and so has its offsets.
func (c *content) isVerbatim() bool {
	return c.kind == plainScript && len(c.closers) == 0 && !c.syntax.Recoded
}

// text returns a script with plain line ends.
func (c *content) text() io.Reader {
	crlf := c.kind == windowsScript
	if c.kind == other {
		head, _ := c.Peek(scriptHead) // the reader meets any error again
		line, _, _ := bytes.Cut(head, []byte("\n"))
		crlf = bytes.HasSuffix(line, []byte("\r"))
	}
	if crlf {
		return newLineFeedReader(c.Reader)
	}
	return c.Reader
}
