package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// checkListeners fails unless a process listens on so many ports, each of them on loopback only.
func checkListeners(pid, want int) error {
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	if err != nil {
		return err
	}
	var open []string
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor) // it may have been closed
		open = append(open, target)
	}
	const listening = "0A"
	loopback := []string{"0100007F", "00000000000000000000000001000000"}
	var found []string
	for _, table := range []string{"tcp", "tcp6"} {
		text, _ := os.ReadFile("/proc/net/" + table) // a kernel may lack IPv6
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); fields[3] == listening && slices.Contains(open, "socket:["+fields[9]+"]") {
				if host, _, _ := strings.Cut(fields[1], ":"); !slices.Contains(loopback, host) {
					return fmt.Errorf("process %d listens at %s", pid, fields[1])
				}
				found = append(found, fields[1])
			}
		}
	}
	if len(found) != want {
		return fmt.Errorf("process %d listens at %q, want %d ports", pid, found, want)
	}
	return nil
}
