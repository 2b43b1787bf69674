package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// command is what an annotation says that a statement returns.
type command struct{ rows, one bool }

// commands are sqlc's. A batch only saves trips to a server, so it is a plain query here.
var commands = map[string]command{
	":many": {rows: true}, ":batchmany": {rows: true},
	":one": {rows: true, one: true}, ":batchone": {rows: true, one: true},
	":exec": {}, ":execrows": {}, ":execresult": {}, ":execlastid": {}, ":batchexec": {}, ":copyfrom": {},
}

var (
	annotation = regexp.MustCompile(`(?s)^(?:--|/\*)\s*name:(.*?)(?:\*/)?$`)
	// Unicode classes take long to compile, and a cached query needs none.
	queryName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL\p{Nd}_]*$`) })
)

// annotated starts a query from the comment that names it, if there is one.
func annotated(statement sqlparse.Statement) (query *ir.Query, returnsRows bool, _ error) {
	query, returnsRows = &ir.Query{Pos: statement.Pos}, true
	for i, comment := range statement.Comments {
		match := annotation.FindStringSubmatch(comment.Text)
		if match == nil {
			continue
		}
		pos, words := statement.Pos.File.At(comment.Start), append(strings.Fields(match[1]), ":many")
		if query.Name != "" {
			return query, true, pos.Errorf("query %s must end with a semicolon before the next one is named", query.Name)
		}
		if len(words) > 3 || !queryName().MatchString(words[0]) {
			return query, true, pos.Errorf(`the annotation must have the form "-- name: GoName :many"`)
		}
		command, known := commands[words[1]]
		if !known {
			return query, true, pos.Errorf("%s is not supported: use :many or :one", words[1])
		}
		query.Name, query.One, returnsRows = words[0], command.one, command.rows
		query.Doc = documentation(slices.Concat(heading(statement.Pos.File.Text, statement.Comments[:i+1]), statement.Comments[i+1:]))
	}
	return query, returnsRows, nil
}

// heading returns the comments that fill the lines right above the last one.
func heading(text string, comments []sqltext.Token) []sqltext.Token {
	first := len(comments) - 1
	for ; first > 0; first-- {
		above := comments[first-1]
		before := strings.TrimRight(text[:above.Start], " \t\uFEFF")
		if strings.Count(text[above.End():comments[first].Start], "\n") > 1 || before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
	}
	return comments[first : len(comments)-1]
}

// documentation returns the text of comments, less sqlc's own directives.
func documentation(comments []sqltext.Token) string {
	var lines []string
	for _, comment := range comments {
		if line, ok := strings.CutPrefix(comment.Text, "--"); ok {
			if !strings.HasPrefix(strings.TrimSpace(line), "@sqlc-") {
				lines = append(lines, strings.TrimPrefix(line, " "))
			}
			continue
		}
		for line := range strings.Lines(strings.TrimSuffix(comment.Text[len("/*"):], "*/")) {
			lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, " \t*")))
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
