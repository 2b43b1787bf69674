//go:build unix

package launch

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Share returns a copy of a file's descriptor that programs inherit. They and this process can open it by its name.
func Share(file *os.File) (*os.File, error) {
	const lowest = 64 // clear of those that starting a program rearranges
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD, lowest)
	if err != nil {
		return nil, os.NewSyscallError("fcntl", err)
	}
	return os.NewFile(uintptr(descriptor), fmt.Sprint("/dev/fd/", descriptor)), nil
}

// TerminalAsInput makes the controlling terminal this process's standard input.
func TerminalAsInput() error {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer terminal.Close()
	return os.NewSyscallError("dup2", unix.Dup2(int(terminal.Fd()), unix.Stdin))
}
