//go:build unix

package launch

import "syscall"

func replaceProcess(c Command) error { return syscall.Exec(c.Path, c.Args, c.Env) }
