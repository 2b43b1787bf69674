//go:build unix

package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody runs the server when the tests run as root, which PostgreSQL refuses.
const nobody = 65534

func giveToServerUser(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

func runAsServerUser(cmd *exec.Cmd) {
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}
