//go:build unix

package buildcache

import (
	"errors"
	"os"
	"syscall"
)

const executableSuffix = ""

// hold opens a program under a shared lock, which lasts until it is closed or this process is replaced.
func hold(path string) (*os.File, error) {
	program, err := os.Open(path)
	if err == nil {
		_ = syscall.Flock(int(program.Fd()), syscall.LOCK_SH) // some file systems have no locks
	}
	return program, err
}

func removeUnlessHeld(path string) {
	program, err := os.Open(path)
	if err != nil {
		return
	}
	defer program.Close()
	if !errors.Is(syscall.Flock(int(program.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		_ = os.Remove(path)
	}
}
