package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/inventory"
)

// command is one of psql's.
type command struct {
	names []string
	args  string // as help shows them, each optional one in brackets
	help  string
	run   func(s *shell, ctx context.Context, args []string) error // nil for those that the splitter handles
}

func commands() []command {
	return []command{
		{[]string{`\d`}, "[NAME]", "describe a table or view, or list them all", (*shell).describe},
		{[]string{`\dt`}, "[PATTERN]", "list tables, with rows and size", lister(inventory.Ordinary, inventory.Partitioned, inventory.Partition, inventory.Foreign)},
		{[]string{`\dv`}, "[PATTERN]", "list views", lister(inventory.View, inventory.Materialized)},
		{[]string{`\l`, `\list`}, "", "list databases", (*shell).listDatabases},
		{[]string{`\c`, `\connect`}, "[DATABASE]", "change to a database, or read this one's schema again", (*shell).connect},
		{[]string{`\x`}, "[on|off]", "show each column on a line of its own", func(s *shell, _ context.Context, args []string) error {
			return s.toggle(&s.expanded, "Expanded display", args)
		}},
		{[]string{`\timing`}, "[on|off]", "show how long each statement takes", func(s *shell, _ context.Context, args []string) error {
			return s.toggle(&s.timing, "Timing", args)
		}},
		{[]string{`\o`, `\out`}, "[FILE] [TABLE]", "send results to a file, or back; a .sql file loads TABLE", (*shell).redirect},
		{[]string{`\i`, `\include`}, "FILE", "run a script", (*shell).include},
		{[]string{`\echo`}, "[TEXT...]", "print text", func(_ *shell, _ context.Context, args []string) error {
			_, err := fmt.Println(shown(strings.Join(args, " ")))
			return err
		}},
		{[]string{`\g`}, "", "run the statement, or the last one again", nil},
		{[]string{`\gx`}, "", `the same, as under \x`, nil},
		{[]string{`\r`}, "", "drop the unfinished statement", nil},
		{[]string{`\?`}, "", "show this list", func(*shell, context.Context, []string) error {
			_, err := os.Stdout.WriteString(Help())
			return err
		}},
		{[]string{`\q`, `\quit`}, "", "quit", func(*shell, context.Context, []string) error { return errQuit }},
	}
}

// Help lists the commands.
func Help() string {
	var text strings.Builder
	for _, c := range commands() {
		fmt.Fprintf(&text, "  %-18s %s\n", c.names[0]+" "+c.args, c.help)
	}
	return text.String()
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.names[0])
	}
	return names
}

func (s *shell) runCommand(ctx context.Context, text string) error {
	words, err := splitWords(strings.TrimRight(text, "; \t"))
	if err != nil {
		return err
	}
	name, args, all := strings.TrimSuffix(words[0], "+"), words[1:], commands()
	i := slices.IndexFunc(all, func(c command) bool { return slices.Contains(c.names, name) })
	if i < 0 {
		return fmt.Errorf(`there is no command %s: \? lists them`, words[0])
	}
	c := all[i]
	tooMany := len(args) > len(strings.Fields(c.args)) && !strings.Contains(c.args, "...")
	if tooFew := len(args) == 0 && c.args != "" && c.args[0] != '['; tooFew || tooMany || c.run == nil {
		return fmt.Errorf("usage: %s", strings.TrimSpace(name+" "+c.args))
	}
	return c.run(s, ctx, args)
}

// splitWords parts a command at spaces outside quotes. As in psql, it takes off single quotes, and leaves double ones for names.
func splitWords(text string) (words []string, _ error) {
	word := regexp.MustCompile(`^\s*(?:'((?:[^']|'')*)'|((?:"[^"]*"|[^\s"'])(?:"[^"]*"|[^\s"])*))`)
	for text != "" {
		match := word.FindStringSubmatch(text)
		if match == nil {
			return nil, errors.New("a quote is not closed")
		}
		words, text = append(words, strings.ReplaceAll(match[1], "''", "'")+match[2]), text[len(match[0]):]
	}
	return words, nil
}

// unquoted takes the double quotes off the name of a file or a database.
func unquoted(word string) string {
	if len(word) > 1 && word[0] == '"' && word[len(word)-1] == '"' {
		return strings.ReplaceAll(word[1:len(word)-1], `""`, `"`)
	}
	return word
}

// pathOf returns the file that an argument names.
func pathOf(word string) string {
	path := unquoted(word)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}

func (s *shell) toggle(setting *bool, name string, args []string) error {
	switch {
	case len(args) == 0:
		*setting = !*setting
	case strings.EqualFold(args[0], "on"), strings.EqualFold(args[0], "off"):
		*setting = strings.EqualFold(args[0], "on")
	default:
		return fmt.Errorf("want on or off, not %q", args[0])
	}
	s.tell("%s is %s.", name, map[bool]string{true: "on", false: "off"}[*setting])
	return nil
}

// tell confirms a command to a person. A script is spared that.
func (s *shell) tell(format string, args ...any) {
	if isTerminal(os.Stdin) {
		fmt.Fprintf(s.messages, format+"\n", args...)
	}
}

func (s *shell) connect(ctx context.Context, args []string) error {
	if err := s.session.Connect(ctx, unquoted(strings.Join(args, ""))); err != nil {
		return scriptEnder{err} // statements that were meant for one database must not be answered from another
	}
	if name := s.session.Database(); name != "" {
		s.tell("You are now connected to database %q.", name)
	}
	return s.session.CheckDatabase()
}
