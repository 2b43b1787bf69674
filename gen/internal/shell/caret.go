package shell

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/printable"
)

// explain returns the lines that report a piece's error.
func explain(err error, p piece) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var text strings.Builder
		for _, each := range joined.Unwrap() {
			text.WriteString(explain(each, p))
		}
		return text.String()
	}
	located, ok := errors.AsType[*diag.Error](err)
	if !ok || !located.Located() || located.Pos.File.Text != p.text {
		if p.script == "" {
			return fmt.Sprintf("specialize: %v\n", err)
		}
		return fmt.Sprintf("%s:%d: %v\n", p.script, p.line, err)
	}
	before, after := p.lead+p.text[:located.Pos.Offset], p.text[located.Pos.Offset:]
	line := p.line + strings.Count(before, "\n")
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	return fmt.Sprintf("%s:%d:%d: %s\n%s", cmp.Or(p.script, "query"), line, utf8.RuneCountInString(before)+1, located.Message, pointAt(line, before, after))
}

// pointAt shows a line as psql does, with a caret under the first character of its second part.
func pointAt(line int, before, after string) string {
	const mostBefore, mostAfter = 50, 60
	if runes := []rune(before); len(runes) > mostBefore {
		before = "..." + string(runes[len(runes)-mostBefore:])
	}
	if runes := []rune(after); len(runes) > mostAfter {
		after = string(runes[:mostAfter]) + "..."
	}
	before = fmt.Sprintf("LINE %d: %s", line, shown(before))
	return before + shown(after) + "\n" + strings.Repeat(" ", uniseg.StringWidth(before)) + "^\n"
}

// shown returns text as it may go to a terminal, on one line.
func shown(text string) string {
	return string(printable.Append(nil, []byte(strings.ReplaceAll(text, "\t", " "))))
}
