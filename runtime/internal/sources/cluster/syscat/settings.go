package syscat

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// settings are those that answers depend on. One that is empty is not known.
type settings map[string]string

const timeZone, searchPath = "timezone", "search_path"

func (s settings) set(name, value string) {
	name = strings.ToLower(name)
	if name == timeZone || name == searchPath {
		s[name] = value
	}
}

// readSettings finds what a session starts with, if its role has no settings of its own.
func (c *Catalog) readSettings() {
	found := settings{}
	if conf := c.Dir.Join("postgresql.conf"); conf.Exists() { // Debian keeps it elsewhere
		found = settings{timeZone: "GMT", searchPath: schema.DefaultSearchPath}
		found.include(conf, 0)
	}
	found.include(c.Dir.Join("postgresql.auto.conf"), 0)

	own := settings{}
	read := func(r *row) {
		database, target := r.oid("setdatabase"), own
		if r.oid("setrole") != 0 || database != 0 && database != c.oid {
			return
		} else if database == 0 {
			target = found // ALTER ROLE ALL
		}
		for _, setting := range r.texts("setconfig") {
			name, value, _ := strings.Cut(setting, "=")
			target.set(name, value)
		}
	}
	if fault.Catch(func() { c.each(pgDBRoleSetting, read) }) != nil {
		return // few answers depend on them, and those will say that they are not known
	}
	maps.Copy(found, own)
	c.SourceZone, c.SearchPath = found[timeZone], found[searchPath]
}

// include applies a configuration file. One that is out of reach could have set anything.
func (s settings) include(file files.Path, depth int) {
	const maxDepth, maxSize = 10, 1 << 20
	size, err := file.Size()
	if errors.Is(err, fs.ErrNotExist) && depth == 0 {
		return
	}
	var text []byte
	if err == nil {
		text, err = file.Head(int(min(size, maxSize)))
	}
	if err != nil || size > maxSize || depth > maxDepth {
		clear(s)
		return
	}
	for line := range strings.Lines(string(text)) {
		name, value := parseSetting(line)
		switch target := file.Parent().Join(value); {
		case !strings.HasPrefix(name, "include"):
			s.set(name, value)
		case path.IsAbs(value) || strings.HasPrefix(target.Name, ".."):
			clear(s)
		case name == "include_dir":
			s.includeFolder(target, depth+1)
		case name == "include" || target.Exists():
			s.include(target, depth+1)
		}
	}
}

func (s settings) includeFolder(folder files.Path, depth int) {
	names, err := folder.List()
	if err != nil {
		clear(s)
	}
	slices.Sort(names)
	for _, name := range names {
		if strings.HasSuffix(name, ".conf") && !strings.HasPrefix(name, ".") {
			s.include(folder.Join(name), depth)
		}
	}
}

// parseSetting reads "name = value", in which the equals sign and the value's quotes are optional.
func parseSetting(line string) (name, value string) {
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line, " \t=#")
	if end <= 0 {
		return "", ""
	}
	name, value = strings.ToLower(line[:end]), strings.TrimLeft(line[end:], " \t=")
	if token, _ := sqltext.Next(value, 0); token.Kind == sqltext.String {
		return name, token.Value()
	}
	value, _, _ = strings.Cut(value, "#")
	return name, strings.TrimSpace(value)
}
