package schema

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// DefaultSearchPath is that of a server that sets none.
const DefaultSearchPath = `"$user", public`

// SearchPathComment tells the generator a database's search_path, given as the setting's text.
func SearchPathComment(setting string) string {
	var schemas []string
	for _, token := range sqltext.NewCursor(setting) {
		if !token.Is(",") {
			schemas = append(schemas, sqltext.Quote(token.Value()))
		}
	}
	return "-- specialize:search_path " + strings.NewReplacer("\n", " ", "\r", " ").Replace(strings.Join(schemas, ", ")) + "\n\n"
}

// searchPath returns the comment if it could matter, which takes two relations of one name, or a function outside public.
func (d *Database) searchPath() string {
	names := map[string]bool{}
	for _, t := range d.Tables {
		names[t.Name.Name] = true
	}
	for _, v := range d.Views {
		names[v.Name.Name] = true
	}
	if d.SearchPath == "" || len(names) == len(d.Tables)+len(d.Views) && !slices.ContainsFunc(d.Functions, func(f Function) bool { return f.Name.Schema != "public" }) {
		return ""
	}
	return SearchPathComment(d.SearchPath)
}
