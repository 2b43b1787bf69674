package declared

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// Setting is a change to a parameter. It has no values if that goes back to its default.
type Setting struct {
	Name   string // "all" for RESET ALL
	Values []string
	Local  bool
}

// ReadSetting reads a statement if it is SET, RESET or a call of set_config.
func ReadSetting(t sqltext.Cursor) (setting Setting, ok bool) {
	switch {
	case t.AcceptAny("select set_config", "select pg_catalog . set_config"):
		return readSetConfig(t.Values())
	case !t.AcceptAny("set session", "set", "reset"):
		return setting, false
	}
	setting.Local = t.Accept("local")
	switch {
	case t.Accept("time zone"):
		setting.Name = "timezone"
	case t.Accept("names"):
		setting.Name = "client_encoding"
	case t.Accept("schema"):
		setting.Name = "search_path"
	default:
		setting.Name = strings.ToLower(t.Take().Value())
		t.AcceptAny("to", "=")
	}
	if t.AcceptAny("default", "local") {
		return setting, true
	}
	for _, element := range t.Elements() {
		var value strings.Builder
		for _, token := range element {
			value.WriteString(token.Value())
		}
		setting.Values = append(setting.Values, value.String())
	}
	return setting, true
}

func readSetConfig(arguments []string) (Setting, bool) {
	if len(arguments) != 3 {
		return Setting{}, false
	}
	setting := Setting{Name: strings.ToLower(arguments[0]), Values: arguments[1:2], Local: arguments[2] == "true"}
	if setting.Name == "search_path" {
		setting.Values = new(sqltext.NewCursor("(" + arguments[1] + ")")).Values()
	}
	return setting, true
}

// Value returns the setting as one string.
func (s Setting) Value() string { return strings.Join(s.Values, ", ") }

const temporarySchema = "pg_temp"

// SetPath sets the search path.
func (s *Schema) SetPath(schemas ...string) {
	s.path = slices.DeleteFunc(slices.Clone(schemas), func(name string) bool {
		return name == "" || name == "$user" || name == sqltext.Catalog || name == temporarySchema
	})
}

// Unqualified reports whether a dump relies on the search path, as those from before 2018 do.
func (s *Schema) Unqualified() bool { return len(s.path) > 0 }

func orPublic(path []string) []string {
	if len(path) == 0 {
		return []string{"public"}
	}
	return path
}

// keepPath brings the DDL's search path up to date.
func (s *Schema) keepPath() {
	if path := orPublic(s.path); !slices.Equal(path, orPublic(s.pathInDDL)) {
		s.statements = append(s.statements, statement{text: "SET search_path = " + strings.Trim(sqltext.Identifiers(path), "()") + ";"})
		s.pathInDDL = path
	}
}

// NewName gives a schema to an object about to be created.
func (s *Schema) NewName(name sqltext.Name) sqltext.Name {
	if name.Schema == "" {
		name.Schema = orPublic(s.path)[0]
	}
	return name
}

// resolve gives a schema to a name that exists somewhere on the search path, or else as NewName does.
func (s *Schema) resolve(name sqltext.Name, exists func(sqltext.Name) bool) sqltext.Name {
	if name.Schema != "" {
		return name
	}
	for _, candidate := range append([]string{temporarySchema}, orPublic(s.path)...) {
		if full := (sqltext.Name{Schema: candidate, Name: name.Name}); exists(full) {
			return full
		}
	}
	return s.NewName(name)
}

func keyOf[T any](space map[sqltext.Name]T) func(sqltext.Name) bool {
	return func(name sqltext.Name) bool {
		_, found := space[name]
		return found
	}
}

// Table returns the table that a name stands for on the search path, or nil.
func (s *Schema) Table(name sqltext.Name) *Table {
	return s.tables[schema.TableName(s.resolve(name, func(full sqltext.Name) bool { return s.tables[schema.TableName(full)] != nil }))]
}
