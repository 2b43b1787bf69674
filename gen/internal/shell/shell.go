// Package shell reads statements and psql's commands, from a person or from a script, and runs them in one session.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/gen/internal/launch"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/printable"
)

type shell struct {
	session  *driver.Session
	messages io.Writer
	output   output
	expanded bool
	timing   bool
	previous piece // the last statement
	depth    int   // of \i
	failed   bool
}

// errQuit ends the shell from however deep in scripts.
var errQuit = errors.New("quit")

// Run reads standard input to its end. A script goes on after an error, as in psql, but then fails at its end.
func Run(ctx context.Context, source driver.Source) error {
	if source.ReadsStandardInput() && !hasTerminal() {
		return exit.Usagef("standard input cannot bring both the data and the statements: save one of them to a file")
	}
	session, err := driver.OpenSession(ctx, source)
	if err != nil {
		return err
	}
	defer session.Close()
	if source.ReadsStandardInput() {
		if err := launch.TerminalAsInput(); err != nil {
			return err
		}
	}
	s := &shell{session: session, messages: printable.Lines(os.Stderr)}
	if isTerminal(os.Stdin) {
		err = s.converse(ctx)
	} else if err = s.runScript(ctx, "stdin", os.Stdin); s.failed && (err == nil || errors.Is(err, errQuit)) {
		err = exit.Failure
	}
	if errors.Is(err, errQuit) {
		err = nil
	}
	return errors.Join(err, s.output.close())
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// hasTerminal reports whether a person is there to type, wherever standard input comes from.
func hasTerminal() bool { return isTerminal(os.Stdout) || isTerminal(os.Stderr) }

// runAll runs pieces in turn, and reports their errors. It returns only one that ends more than a piece.
func (s *shell) runAll(ctx context.Context, pieces []piece) error {
	for _, p := range pieces {
		if p.text == "" && s.previous.text != "" { // \g alone
			s.previous.expanded = p.expanded
			p = s.previous
		}
		err := s.run(ctx, p)
		switch status, reported := errors.AsType[exit.Status](err); {
		case err == nil:
			continue
		case errors.Is(err, errQuit), status == exit.Interrupted, status == closedPipe:
			return err
		case ctx.Err() != nil:
			return exit.Interrupted
		case !reported:
			fmt.Fprint(s.messages, explain(err, p))
		}
		s.failed = true
		if _, ends := errors.AsType[scriptEnder](err); ends && p.script != "" {
			return scriptEnder{exit.Failure}
		}
	}
	return nil
}

// closedPipe is the status of a program that SIGPIPE ended.
const closedPipe exit.Status = 128 + 13

func (s *shell) run(ctx context.Context, p piece) error {
	if p.isCommand {
		return s.runCommand(ctx, p.text)
	}
	if p.text == "" {
		return errors.New("there is no statement to run again")
	}
	s.previous = p
	start := time.Now()
	err := s.query(ctx, p.text, s.expanded || p.expanded)
	if s.timing && err == nil {
		fmt.Fprintf(s.messages, "Time: %.3f ms\n", time.Since(start).Seconds()*1000)
	}
	return err
}
