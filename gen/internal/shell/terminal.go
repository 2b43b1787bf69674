package shell

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"golang.org/x/term"

	"github.com/pgspecialize/specialize/internal/cachedir"
	"github.com/pgspecialize/specialize/internal/exit"
)

// conversation is a shell at a terminal.
type conversation struct {
	*shell
	pieces     splitter
	interrupts chan os.Signal
	history    readline.History
	entry      []string // the lines so far of the history's next entry
}

func (s *shell) converse(ctx context.Context) error {
	c := &conversation{shell: s, interrupts: make(chan os.Signal, 1), history: openHistory()}
	signal.Reset(os.Interrupt) // until now it has ended the command
	signal.Notify(c.interrupts, os.Interrupt)
	defer signal.Stop(c.interrupts)
	if state, err := term.GetState(int(os.Stdin.Fd())); err == nil { // for when the command is ended while it edits a line
		defer context.AfterFunc(ctx, func() { _ = term.Restore(int(os.Stdin.Fd()), state) })()
	}
	s.tell(`End a statement with a semicolon. \d lists tables, \? lists commands, and \q quits.`)
	if err := s.session.CheckDatabase(); err != nil {
		s.tell("Note: %v", err)
	}
	for readLine := c.newReader(ctx); ctx.Err() == nil; {
		line, err := readLine()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			c.pieces.reset()
			c.entry = nil
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		default:
			if err := c.take(ctx, line); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// take runs what some lines complete.
func (c *conversation) take(ctx context.Context, lines string) error {
	if !c.pieces.isOpen() && slices.Contains([]string{"quit", "exit", "help"}, strings.Trim(lines, "; ")) {
		lines = map[bool]string{true: `\?`, false: `\q`}[strings.Contains(lines, "help")]
	}
	var pieces []piece
	for line := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(lines, "\r\n", "\n"), "\r", "\n"), "\n") {
		pieces, c.entry = append(pieces, c.pieces.add(line)...), append(c.entry, line)
	}
	if !c.pieces.isOpen() {
		c.remember(strings.TrimSpace(strings.Join(c.entry, "\n")))
		c.entry = nil
	}
	err := c.untilInterrupted(ctx, func(ctx context.Context) error { return c.runAll(ctx, pieces) })
	if errors.Is(err, exit.Interrupted) && ctx.Err() == nil {
		c.pieces.reset()
		c.entry = nil
		c.tell("\nCancelled.")
		return nil
	}
	return err
}

// untilInterrupted runs work that Ctrl-C cancels.
func (c *conversation) untilInterrupted(ctx context.Context, work func(context.Context) error) error {
	select {
	case <-c.interrupts: // it came too late for the work before
	default:
	}
	ctx, cancel := context.WithCancel(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		select {
		case <-c.interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	defer func() { cancel(); <-watched }()
	return work(ctx)
}

func (c *conversation) prompt() string {
	if c.pieces.isOpen() {
		return shown(cmp.Or(c.session.Database(), "specialize")) + "-> "
	}
	return shown(cmp.Or(c.session.Database(), "specialize")) + "=> "
}

// newReader returns the line editor, unless there is no screen for it to draw on.
func (c *conversation) newReader(ctx context.Context) (readLine func() (string, error)) {
	if !isTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		lines := bufio.NewReader(os.Stdin)
		return func() (string, error) {
			fmt.Fprint(os.Stderr, c.prompt())
			line, err := lines.ReadString('\n')
			return strings.TrimSuffix(line, "\n"), err
		}
	}
	editor := readline.NewShell(inputrc.WithApp("specialize"))
	for option, value := range map[string]bool{
		"convert-meta": false, "input-meta": true, "output-meta": true, // for text beyond ASCII
		"enable-bracketed-paste":       true,  // a pasted tab completes nothing
		"cursor-position-probe":        false, // its answer would mix with what is typed ahead
		"menu-complete-display-prefix": true, "completion-ignore-case": true,
	} {
		_ = editor.Config.Set(option, value) // which cannot fail
	}
	editor.Prompt.Primary(c.prompt)
	editor.History.Add("history", wholeStatements{c.history})
	editor.Completer = func(line []rune, cursor int) readline.Completions {
		word, candidates := c.complete(ctx, c.pieces.open()+string(line[:cursor]), string(line[cursor:]))
		completions := readline.CompleteValues(candidates...)
		completions.PREFIX = word
		return completions
	}
	return editor.Readline
}

// openHistory returns that of earlier sessions too, if the cache can be used.
func openHistory() readline.History {
	dir, err := cachedir.Make("shell")
	if err != nil {
		return readline.NewInMemoryHistory()
	}
	history, _ := readline.NewHistoryFromFile(filepath.Join(dir, "history")) // the first session finds no file
	return history
}

func (c *conversation) remember(entry string) {
	if last, _ := c.history.GetLine(c.history.Len() - 1); entry != "" && entry != last {
		_, _ = c.history.Write(entry) // a full disk is no reason to refuse the statement
	}
}

// wholeStatements is a history to which the editor cannot add single lines.
type wholeStatements struct{ readline.History }

func (h wholeStatements) Write(string) (int, error) { return h.Len(), nil }
