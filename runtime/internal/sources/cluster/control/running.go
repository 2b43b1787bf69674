package control

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// CheckStopped fails if a server on this machine is using the directory. A copy
// of a running server's directory has the same postmaster.pid, and passes.
func CheckStopped(dir files.Path) error {
	folder, onDisk := dir.OnDisk()
	if !onDisk {
		return nil
	}
	lock, err := os.ReadFile(filepath.Join(folder, "postmaster.pid"))
	if err != nil || !isInUse(folder, append(strings.Split(string(lock), "\n"), "")) {
		return nil
	}
	return fmt.Errorf("%s is not shut down: its server is running. Files that were not cleanly shut down can be read only while "+
		"nothing writes to them: stop the server (pg_ctl stop -m fast), or give a backup or its postgres:// URL instead", dir)
}

func isInUse(folder string, lock []string) bool {
	// A server works in its directory. That finds it in a container too, where its number and path differ.
	processes, _ := filepath.Glob("/proc/[0-9]*")
	if slices.ContainsFunc(processes, func(process string) bool { return sameFile(process+"/cwd", folder) && isServer(process) }) {
		return true
	}
	number := strings.Trim(lock[0], "-\r") // it is negative in single-user mode
	if _, err := os.Stat("/proc/" + number + "/cwd"); err == nil {
		return sameFile("/proc/"+number+"/cwd", folder)
	}
	pid, err := strconv.Atoi(number)
	return err == nil && pid > 0 && sameFile(strings.TrimSuffix(lock[1], "\r"), folder) && isAlive(pid)
}

func isServer(process string) bool {
	name, _ := os.ReadFile(process + "/comm") // it may have ended
	return string(name) == "postgres\n" || string(name) == "postmaster\n"
}

func isAlive(pid int) bool {
	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
		return !strings.Contains(string(status), ") Z ") // one that was killed lingers until its parent asks
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return os.IsPermission(err)
	}
	defer process.Release() //nolint:errcheck // nothing could be done about it
	err = process.Signal(syscall.Signal(0))
	return err == nil || os.IsPermission(err) || runtime.GOOS == "windows"
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
