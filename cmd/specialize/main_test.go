package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"specialize": main}) }

func TestScripts(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"GOFLAGS", "GOCACHE", "GOMODCACHE"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(strings.TrimSpace(string(values)), "\n") {
				env.Setenv(names[i], value)
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("SAMPLE", filepath.Join(checkout, "examples", "shop"))
			env.Setenv("SPECIALIZE_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("SPECIALIZE_BUILD_TAGS", os.Getenv("SPECIALIZE_BUILD_TAGS"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status,
			"replace": func(ts *testscript.TestScript, _ bool, args []string) { // FILE OLD NEW
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), args[1], args[2])), 0o600))
			},
			"windows-text": func(ts *testscript.TestScript, _ bool, args []string) { // FILE
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o600))
			},
			"explain-file": func(ts *testscript.TestScript, _ bool, args []string) { // SOURCE FILE
				ts.Check(ts.Exec("specialize", "explain", args[0], ts.ReadFile(args[1])))
			},
			"without-go": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Setenv("PATH", filepath.SplitList(ts.Getenv("PATH"))[0]) // where testscript put specialize
			},
			"module": func(ts *testscript.TestScript, _ bool, _ []string) { writeModule(ts, checkout) },
		},
	})
}

// status runs specialize and checks its exit status, which is the first argument.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("specialize", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// writeModule makes the working folder a module that requires the checkout.
func writeModule(ts *testscript.TestScript, checkout string) {
	const path = "github.com/pgspecialize/specialize"
	goMod := strings.Replace(ts.ReadFile(filepath.Join(checkout, "go.mod")), path, "example.com/user", 1)
	goMod += fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", path, checkout)
	ts.Check(os.WriteFile(ts.MkAbs("go.mod"), []byte(goMod), 0o600))
	ts.Check(os.WriteFile(ts.MkAbs("go.sum"), []byte(ts.ReadFile(filepath.Join(checkout, "go.sum"))), 0o600))
}
