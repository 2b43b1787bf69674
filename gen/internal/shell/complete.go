package shell

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

const keywords = `SELECT DISTINCT FROM WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET TABLE VALUES WITH RECURSIVE UNION INTERSECT EXCEPT
	JOIN LEFT RIGHT FULL CROSS LATERAL USING BETWEEN EXISTS LIKE ILIKE NULL CASE WHEN THEN ELSE FILTER OVER PARTITION`

// complete returns the word before the cursor, and what it may become.
func (s *shell) complete(ctx context.Context, before, after string) (word string, candidates []string) {
	line := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " ")
	command, argument, hasArgument := strings.Cut(line, " ")
	word = strings.TrimLeft(argument, " ")
	switch {
	case strings.HasPrefix(line, `\`) && !hasArgument:
		word, candidates = line, commandNames()
	case command == `\c`:
		names, _ := s.session.Databases(ctx) // the command itself will say what is wrong
		for _, name := range names {
			candidates = append(candidates, sqltext.Identifier(name))
		}
	case command == `\i`, command == `\o`:
		candidates = filesAt(word)
	default:
		word = lastName(before)
		if schemas, err := s.session.Schemas(ctx, false); err == nil {
			candidates = namesAt(schemas, strings.TrimSuffix(before, word), word, after)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(candidate string) bool {
		return len(candidate) < len(word) || !strings.EqualFold(candidate[:len(word)], word) || shown(candidate) != candidate
	})
	slices.Sort(candidates)
	return word, slices.Compact(candidates)
}

// lastName returns the name that text ends in, with its qualifiers. Its last quote may be open.
func lastName(text string) string {
	start, end := 0, 0
	for token := range sqltext.Tokens(strings.ReplaceAll(text, `\`, " ")) { // so that a command's argument is a token too
		if isPart := token.Kind == sqltext.Word || token.Text == "." || token.Text[0] == '"'; isPart {
			if token.Start != end || end == 0 {
				start = token.Start
			}
			end = token.End()
		}
	}
	if end < len(text) {
		return ""
	}
	return text[start:]
}

func filesAt(word string) (paths []string) {
	dir, _ := filepath.Split(word)
	entries, _ := os.ReadDir(pathOf(dir + ".")) // a folder that is not there has nothing to offer
	for _, entry := range entries {
		if path := dir + entry.Name(); entry.IsDir() {
			paths = append(paths, path+"/")
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

// namesAt returns tables where one must stand, and elsewhere the columns of those that the statement names, or else of all.
func namesAt(schemas *driver.Schemas, before, word, after string) (names []string) {
	earlier := sqltext.NewCursor(before)
	if wantsTable(earlier) {
		return tableNames(schemas)
	}
	qualifier := word[:strings.LastIndexByte(word, '.')+1]
	named := tablesIn(schemas.Catalog, sqltext.NewCursor(before+" "+after))
	var tables []*catalog.Table
	switch tokens := sqltext.NewCursor(qualifier); {
	case len(tokens) > 1:
		alias := tokens[len(tokens)-2].Value()
		if table := cmp.Or(named[alias], schemas.Table("", alias)); table != nil {
			tables = append(tables, table)
		}
	case len(named) > 0:
		tables = slices.Collect(maps.Values(named))
	case len(earlier) > 0:
		tables = schemas.Tables()
	}
	for _, table := range tables {
		columns, _ := columnsOf(cmp.Or(table.Source, schemas.Catalog), table) // a view that is not supported offers none
		for _, column := range columns {
			names = append(names, qualifier+sqltext.Identifier(column.Name))
		}
	}
	matches := func(name string) bool { return strings.HasPrefix(strings.ToLower(name), strings.ToLower(word)) }
	if slices.ContainsFunc(names, matches) {
		return names
	} else if word == strings.ToLower(word) {
		return append(strings.Fields(strings.ToLower(keywords)), tableNames(schemas)...)
	}
	return append(strings.Fields(keywords), tableNames(schemas)...)
}

// wantsTable reports whether a table's name comes after the tokens.
func wantsTable(tokens sqltext.Cursor) bool {
	for i, token := range slices.Backward(tokens) {
		switch isLast := i == len(tokens)-1; {
		case token.Kind == sqltext.MetaCommand, token.Is("from", "join", "table", "only"):
			return true
		case isLast && !token.Is(","), token.Is("select", "where", "by", "having", "("):
			return false
		}
	}
	return false
}

func tableNames(schemas *driver.Schemas) (names []string) {
	for _, cat := range catalogsOf(schemas) {
		for name, table := range cat.Relations {
			prefix := ""
			if cat.Name != "" {
				prefix = sqltext.Identifier(cat.Name) + "."
			}
			if cat.Table("", name.Name) == table {
				names = append(names, prefix+sqltext.Identifier(name.Name))
			}
			if name.Schema != "public" {
				names = append(names, fullName(table))
			}
		}
	}
	return names
}

// tablesIn returns the tables that a statement names, by their names and by their aliases.
func tablesIn(main *catalog.Catalog, tokens sqltext.Cursor) map[string]*catalog.Table {
	tables := map[string]*catalog.Table{}
	for i := range tokens {
		if !wantsTable(tokens[:i]) {
			continue
		}
		rest, source := tokens[i:], ""
		if len(rest) > 4 && rest[1].Is(".") && rest[3].Is(".") {
			source, rest = rest[0].Value(), rest[2:]
		}
		name := rest.Name()
		if cat, schema := main.Locate(source, name.Schema); cat != nil && cat.Table(schema, name.Name) != nil {
			rest.Accept("as")
			tables[name.Name] = cat.Table(schema, name.Name)
			tables[rest.Peek().Value()] = tables[name.Name]
		}
	}
	return tables
}
