package pgtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// Newest is the major version whose answers specialize gives.
const Newest = 18

// oldest is the first version whose files can be read.
const oldest = 14

// Installation is one major version of PostgreSQL on this machine.
type Installation struct {
	Major int
	Bin   string
}

// Program returns the path of one of the installation's programs.
func (i Installation) Program(name string) string { return filepath.Join(i.Bin, name) }

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// Installations returns the supported versions, oldest first: those in the bin
// folders listed in SPECIALIZE_TEST_PG, or if it is unset, in the usual places.
func Installations() []Installation {
	return slices.DeleteFunc(slices.Clone(installed()), func(i Installation) bool { return i.Major < oldest })
}

// installed has older versions too, for the tests that ask for one.
var installed = sync.OnceValue(func() []Installation {
	folders := filepath.SplitList(os.Getenv("SPECIALIZE_TEST_PG"))
	if len(folders) == 0 {
		folders = usualFolders()
	}
	var found []Installation
	for _, bin := range folders {
		output, err := exec.Command(filepath.Join(bin, "postgres"), "--version").Output()
		match := versionPattern.FindSubmatch(output)
		if err != nil || match == nil {
			continue
		}
		if major, _ := strconv.Atoi(string(match[1])); major <= Newest {
			found = append(found, Installation{major, bin})
		}
	}
	slices.SortStableFunc(found, func(a, b Installation) int { return a.Major - b.Major })
	return slices.CompactFunc(found, func(a, b Installation) bool { return a.Major == b.Major })
})

func usualFolders() []string {
	var folders []string
	if path, err := exec.LookPath("postgres"); err == nil {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			folders = append(folders, filepath.Dir(target))
		}
	}
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql@*/bin"} {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		folders = append(folders, matches...)
	}
	return folders
}

// Find returns the installation of a major version.
func Find(major int) (Installation, error) {
	for _, install := range installed() {
		if install.Major == major {
			return install, nil
		}
	}
	return Installation{}, fmt.Errorf("PostgreSQL %d not found: list its bin folder in SPECIALIZE_TEST_PG", major)
}
