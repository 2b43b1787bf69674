package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// processLimit keeps one stuck case from costing the whole run.
const processLimit = 5 * time.Minute

// execute runs a program to its end and returns its standard error.
func (b *bench) execute(stdin io.Reader, stdout io.Writer, argv ...string) (string, error) {
	limit := cmp.Or(b.limit, processLimit)
	ctx, cancel := context.WithTimeoutCause(b.ctx, limit, fmt.Errorf("stopped after %s", limit))
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, stdout, &stderr, time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // which printRSS can pass on
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w: %.1500s", filepath.Base(argv[0]), cmp.Or(context.Cause(ctx), err), bytes.TrimSpace(stderr.Bytes()))
	}
	return stderr.String(), nil
}

// discard runs a program, and reads its output through a pipe as a client would.
func (b *bench) discard(argv ...string) error {
	_, err := b.execute(nil, io.Discard, argv...)
	return err
}

// rssMode is the first argument that makes the harness call printRSS.
const rssMode = "-rss-of"

// printRSS runs a program and adds its peak resident size to standard error.
// Linux starts a child's peak at its parent's, so the parent must be a fresh process.
func printRSS(argv []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// The group holds the compilers that the program has started.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Run(); err != nil {
		return err
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= kB
	}
	fmt.Fprintf(os.Stderr, "rss: %dB\n", peak)
	return nil
}
