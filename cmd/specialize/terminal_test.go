//go:build unix

package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// terminal is a person at a pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	keys   *os.File
	output chan string
	unread string
}

func startAtTerminal(t *testing.T, script string) *terminal {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Env = append(os.Environ(), "TERM=xterm", "INPUTRC="+os.DevNull)
	keys := must(pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120}))
	user := &terminal{t: t, cmd: cmd, keys: keys, output: make(chan string)}
	go func() {
		defer close(user.output)
		for buffer := make([]byte, 4096); ; {
			n, err := keys.Read(buffer)
			if user.output <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	t.Cleanup(func() {
		keys.Close()
		for range user.output { //nolint:revive // which lets the reader end
		}
	})
	return user
}

var controlSequence = regexp.MustCompile(`\x1b\[[0-9;? ]*[a-zA-Z]|\r`)

// press types some keys, and waits for each of the texts in turn.
func (u *terminal) press(keys string, texts ...string) {
	u.t.Helper()
	must(u.keys.WriteString(keys))
	for _, text := range texts {
		for !strings.Contains(u.unread, text) {
			select {
			case more, open := <-u.output:
				if u.unread = controlSequence.ReplaceAllString(u.unread+more, ""); !open {
					u.t.Fatalf("after %q the shell ended without %q:\n%s", keys, text, u.unread)
				}
			case <-time.After(3 * time.Minute):
				u.t.Fatalf("after %q there is no %q:\n%s", keys, text, u.unread)
			}
		}
		_, u.unread, _ = strings.Cut(u.unread, text)
	}
}

func (u *terminal) wantSuccess() {
	u.t.Helper()
	for range u.output { //nolint:revive // a terminal that is not read can block its writer
	}
	if err := u.cmd.Wait(); err != nil {
		u.t.Error(err)
	}
}

func TestShellAtATerminal(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	const up, left, interrupt, prompt = "\x1b[A", "\x1b[D", "\x03", "postgres=> "
	user := startAtTerminal(t, "exec specialize shell ../../examples/shop/pgdata")
	user.press("", prompt)
	user.press("SELECT city FROM sto\t", "FROM stores")
	user.press("\r", "postgres-> ")
	user.press("WHERE ope\t", "WHERE opened")
	user.press(" > '2023-01-01' AND city = 'Tromø';"+left+left+left+"s\r", " Tromsø\n(1 row)\n", prompt)
	user.press("\\x\r", "Expanded display is on.", prompt)
	user.press(up+up+"\r", "RECORD 1", "city | Tromsø\n", prompt)

	user.press("SELECT 'abandoned\r", "postgres-> ")
	user.press(interrupt, prompt)
	user.press("SELECT cty FROM stores;\r", "LINE 1: SELECT cty FROM stores\n               ^\n", prompt)
	user.press("\x1b[200~\\x\r\\d\tstores\x1b[201~\r", "Expanded display is off.", "Table public.stores", prompt)

	user.press("SELECT a.id FROM sales a, sales b, sales c, sales d;\r", "\n----")
	user.press(interrupt, "Cancelled.", prompt)
	user.press("\\c postgres\r", "now connected", prompt)
	user.press("\\dt\r", "(3 rows)", prompt)
	user.press("\x04")
	user.wantSuccess()

	user = startAtTerminal(t, "cat ../../examples/shop/shop.sql | specialize shell -")
	user.press("", "specialize=> ")
	user.press(up+"\r", " 2000 ", "specialize=> ") // the history has outlived its shell, and the pipe outlives this reading
	user.press("SELECT city FROM stores WHERE id = 5;\r", " Tromsø\n", "specialize=> ")
	user.press("\\q\r")
	user.wantSuccess()
}
