// Package launch hands the terminal over to a query's program.
package launch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/pgspecialize/specialize/internal/exit"
)

// Command is a program to run with this process's standard streams.
type Command struct {
	Path string
	Args []string // the first is its name in messages
	Env  []string

	// Input, if set, replaces standard input, or with InputBeside is given as InputPath.
	Input       io.Reader
	InputBeside bool
	// Output, if set, replaces standard output.
	Output io.Writer
}

// InputPath is where the program finds an Input that comes beside standard input.
const InputPath = "/dev/fd/3"

// timeToTidy is for a program that Ctrl-C has reached too, and that a second signal would end at once.
const timeToTidy = 200 * time.Millisecond

// Run runs the program, in place of this process where it can. If the program
// fails, it has said why, and the error is an exit.Status.
func (c Command) Run(ctx context.Context) error {
	if c.Input == nil && c.Output == nil {
		if err := replaceProcess(c); !errors.Is(err, errors.ErrUnsupported) {
			return &os.PathError{Op: "exec", Path: c.Path, Err: err}
		}
	}
	cmd := exec.CommandContext(ctx, c.Path)
	cmd.Args, cmd.Env = c.Args, c.Env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, cmp.Or[io.Writer](c.Output, os.Stdout), os.Stderr
	cmd.Cancel = func() error {
		time.AfterFunc(timeToTidy, func() { _ = cmd.Process.Signal(syscall.SIGTERM) }) // which fails if it has ended
		return nil
	}
	if c.Input == nil {
		return statusOf(cmd.Run())
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer writer.Close()
	if c.InputBeside {
		cmd.ExtraFiles = []*os.File{reader}
	} else {
		cmd.Stdin = reader
	}
	if err := errors.Join(cmd.Start(), reader.Close()); err != nil {
		return err
	}
	// The program may finish first, so nothing waits for the feeder.
	failed := make(chan error, 1)
	go func() {
		if err := feed(writer, c.Input); err != nil {
			failed <- err
			_ = cmd.Process.Kill() // before it takes the end of the pipe for the end of the data
		}
		writer.Close()
	}()
	err = statusOf(cmd.Wait())
	select {
	case err = <-failed:
	default:
	}
	return err
}

// feed copies until input ends or the program stops reading, and returns only input's errors.
func feed(pipe io.Writer, input io.Reader) error {
	buffer := make([]byte, 256<<10)
	for {
		n, err := input.Read(buffer)
		if _, closed := pipe.Write(buffer[:n]); closed != nil || errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func statusOf(err error) error {
	ended, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, ok := ended.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exit.Status(128 + int(status.Signal())) // as a shell reports it
	}
	return exit.Status(ended.ExitCode())
}
