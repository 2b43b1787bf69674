//go:build unix

package buildcache

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

const executableSuffix = ""

// checkPrivate refuses a folder in which another user could plant a program.
func checkPrivate(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() || info.Mode()&0o022 != 0 {
		return fmt.Errorf("%s must belong to you, and be writable by no one else", dir)
	}
	return nil
}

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
