// Package exit ends a command-line program with the right message and status.
package exit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/pgspecialize/specialize/internal/printable"
)

// Status is an error that has been reported already, and only sets the exit status.
type Status int

// The statuses other than success.
const (
	Failure     Status = 1
	Usage       Status = 2
	Interrupted Status = 130
)

func (s Status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

type usageError struct{ error }

// Usagef returns an error that says that the command line is wrong.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Located is an error whose text starts with its own file:line:col.
type Located interface {
	error
	Located() bool
}

// grace is how long work that is blocked may ignore an interrupt.
const grace = 2 * time.Second

// Run calls work with a context that Ctrl-C cancels, reports its error, and exits.
func Run(name string, work func(context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // so that a second signal ends the process at once
		time.Sleep(grace)
		os.Exit(int(Interrupted))
	})
	err := work(ctx)
	status, reported := errors.AsType[Status](err)
	switch {
	case err == nil || reported:
	case ctx.Err() != nil:
		status = Interrupted
	default:
		status = Failure
		if _, ok := errors.AsType[usageError](err); ok {
			status = Usage
		}
		if located, ok := errors.AsType[Located](err); !ok || !located.Located() {
			fmt.Fprint(os.Stderr, name, ": ")
		}
		fmt.Fprintln(printable.Lines(os.Stderr), err)
	}
	os.Exit(int(status))
}
