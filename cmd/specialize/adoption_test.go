package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// newcomer is a machine with a fresh clone, and an empty module cache that it
// fills from this machine's own.
type newcomer struct {
	clone string
	env   []string
}

func TestAdoption(t *testing.T) {
	if os.Getenv("SPECIALIZE_TEST_ADOPTION") == "" {
		t.Skip("this builds the command several times: run it with .ci/run adoption")
	}
	user := newNewcomer(t)
	t.Run("tutorial", user.followTutorial)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/adoption",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, user.env...), "CLONE="+user.clone)
			return nil
		},
	})
}

func newNewcomer(t *testing.T) newcomer {
	home := t.TempDir()
	user := newcomer{clone: filepath.Join(home, "specialize")}
	// The commit has a fixed date so that its version, and with it Go's build cache, changes only with the files.
	caches := strings.Split(bash(t, "../..", []string{"CLONE=" + user.clone}, `
		go mod download
		go mod tidy -diff >&2 # which downloads what the tests of dependencies import
		go env GOCACHE GOMODCACHE
		mkdir "$CLONE"
		git ls-files -co --exclude-standard | while read -r name; do [ ! -e "$name" ] || echo "$name"; done |
			tar -c -f - -T - | tar -x -f - -C "$CLONE"
		cd "$CLONE"
		export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.com,DATE=2026-01-01T00:00:00Z}
		git init -q && git add . && git commit -q -m clone`), "\n")
	user.env = []string{
		"GOCACHE=" + caches[0], "GOPROXY=" + startProxy(t, caches[1]), "GOSUMDB=off",
		"GOMODCACHE=" + filepath.Join(home, "modules"), "GOFLAGS=-modcacherw -trimpath -gcflags=all=-dwarf=false -buildvcs=false", "CGO_ENABLED=0",
		"SPECIALIZE_CACHE=" + filepath.Join(home, "cache"),
		"GOPRIVATE=", "GONOPROXY=",
	}
	return user
}

// startProxy serves a module cache. Nobody may ask it for specialize, which is not published.
func startProxy(t *testing.T, moduleCache string) (url string) {
	files := http.FileServer(http.Dir(filepath.Join(moduleCache, "cache", "download")))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "pgspecialize") {
			t.Errorf("the module proxy was asked for %s", r.URL.Path)
			http.Error(w, "refused", http.StatusForbidden)
			return
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func bash(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, stdout, &stderr)
	}
	return string(stdout)
}

// followTutorial runs the sh blocks, saves those that name a file, and expects
// the text blocks as the output.
func (n newcomer) followTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	script, want := "", ""
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$").FindAllStringSubmatch(string(page), -1) {
		switch language, file, text := block[1], block[2], block[3]; language {
		case "sh":
			script += text
		case "text":
			want += text
		default:
			script += fmt.Sprintf("mkdir -p %s\ncat >%s <<'END'\n%sEND\n", filepath.Dir(file), file, text)
		}
	}
	bin := t.TempDir()
	env := append([]string{"GOBIN=" + bin, "PATH=" + bin + ":" + os.Getenv("PATH")}, n.env...)
	if got := bash(t, n.clone, env, script); got != want || want == "" {
		t.Errorf("the tutorial printed:\n%s\nbut shows:\n%s", got, want)
	}
}
