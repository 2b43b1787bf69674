package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// runScript runs each statement as soon as it has arrived, so that another program can hold a dialogue through pipes.
func (s *shell) runScript(ctx context.Context, name string, text io.Reader) error {
	lines, pieces := bufio.NewReader(transform.NewReader(text, unicode.BOMOverride(transform.Nop))), splitter{script: name}
	for ctx.Err() == nil {
		line, readErr := lines.ReadString('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		} else if strings.Contains(line, "\x00") {
			return fmt.Errorf("%s is not SQL text in UTF-8, or in UTF-16 with a byte order mark", name)
		}
		if err := s.runAll(ctx, pieces.add(strings.TrimRight(line, "\r\n"))); err != nil {
			return err
		} else if readErr != nil {
			return s.runAll(ctx, pieces.rest())
		}
	}
	return ctx.Err()
}

// scriptEnder is an error after which no script goes on.
type scriptEnder struct{ error }

func (e scriptEnder) Unwrap() error { return e.error }

func (s *shell) include(ctx context.Context, args []string) error {
	const maxDepth = 16
	if s.depth == maxDepth {
		return scriptEnder{errors.New(`\i is nested too deeply: does a script include itself?`)}
	}
	file, err := os.Open(pathOf(args[0]))
	if err != nil {
		return err
	}
	defer file.Close()
	s.depth++
	defer func() { s.depth-- }()
	return s.runScript(ctx, file.Name(), file)
}
