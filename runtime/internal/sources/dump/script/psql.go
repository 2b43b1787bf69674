package script

import (
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// The comments that open and close a plain dump.
const (
	Heading       = "-- PostgreSQL database dump"
	TrailerSuffix = " complete"
)

// Connected returns the database of psql's \connect, or "" if that stays the same.
// In a dump an unusual name takes the form -reuse-previous=on "dbname='name'".
func Connected(command string) string {
	_, name, _ := strings.Cut(strings.TrimRight(command, "; \t"), " ")
	name, indirect := strings.CutPrefix(strings.TrimSpace(name), "-reuse-previous=on ")
	if strings.HasPrefix(name, `"`) || strings.HasPrefix(name, "'") {
		name = new(sqltext.NewCursor(name)).Take().Value()
	} else {
		name, _, _ = strings.Cut(name, " ")
		if name == "-" {
			return ""
		}
	}
	if !indirect {
		return name
	}
	name = strings.TrimPrefix(name, "dbname=")
	if inner, ok := strings.CutPrefix(name, "'"); ok {
		return strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(strings.TrimSuffix(inner, "'"))
	}
	return name
}

// NotSQL explains text that stands where a statement should start.
func NotSQL(text string) error {
	line := text[:sqltext.LineLength(text)]
	if strings.HasPrefix(line, "pg_dump") || strings.HasPrefix(line, "pg_restore") {
		return fmt.Errorf("%.60q is a message and not SQL: standard error went into the file, as with 2>&1", line)
	}
	return fmt.Errorf("%.60q is not SQL: a COPY line may be missing, or other output was mixed in", line)
}
