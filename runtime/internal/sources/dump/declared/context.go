package declared

import (
	"errors"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/rowsecurity"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Context is what a dump says that shapes no table, but bears on answers. The zero value is empty.
type Context struct {
	TimeZone, SearchPath string // set by ALTER DATABASE, or empty

	rules        rowsecurity.Rules
	relations    map[table.Name]*rowsecurity.Relation
	views        []table.Name
	sequenceRows map[table.Name]string
	hypertables  []table.Name
	timescale    bool // the extension is in the dump, so its chunks are too
}

// Follow takes note of a statement, if it is of a kind that matters. The roles
// of a cluster count too, although they are outside any database.
func (s *Schema) Follow(statement string) {
	const enough = 4 << 10
	c, t := &s.Context, sqltext.NewCursor(statement[:min(len(statement), enough)])
	creates := t.Peek().Is("create")
	qualify := func(name sqltext.Name) table.Name {
		return schema.TableName(s.resolve(name, func(full sqltext.Name) bool { return !creates && c.relations[schema.TableName(full)] != nil }))
	}
	c.rules.Dumped = s.dumped
	c.rules.Follow(statement, func(name sqltext.Name) *rowsecurity.Relation { return c.relation(qualify(name)) })
	switch setting, sets := ReadSetting(t); {
	case sets && (setting.Name == "search_path" || setting.Name == "all"):
		s.SetPath(setting.Values...)
	case t.Accept("select pg_catalog . setval"):
		s.followSetval(t.List())
	case t.Accept("alter database"):
		t.Take()
		if t.Accept("set") {
			c.set(t)
		}
	case t.AcceptAny("create view", "create or replace view", `create rule "_RETURN" as on select to`):
		name := qualify(t.Name())
		c.relation(name)
		c.views = append(c.views, name)
	case t.Accept("create trigger ts_insert_blocker before insert on"):
		c.hypertables = append(c.hypertables, schema.TableName(t.Name()))
	case t.Accept("create extension if not exists timescaledb"):
		c.timescale = true
	}
}

func (c *Context) relation(name table.Name) *rowsecurity.Relation {
	if c.relations == nil {
		c.relations = map[table.Name]*rowsecurity.Relation{}
	}
	if c.relations[name] == nil {
		c.relations[name] = &rowsecurity.Relation{}
	}
	return c.relations[name]
}

func (c *Context) set(t sqltext.Cursor) {
	name := strings.ToLower(t.Take().Value())
	t.Take() // TO
	switch name {
	case "timezone":
		c.TimeZone = t.Take().Value()
	case "search_path":
		var schemas []string
		for _, token := range t {
			if !token.Is(",", ";") {
				schemas = append(schemas, sqltext.Quote(token.Value()))
			}
		}
		c.SearchPath = strings.Join(schemas, ", ")
	}
}

// SetOwner records an owner that an archive keeps beside a definition.
func (c *Context) SetOwner(name table.Name, owner string) { c.relation(name).Owner = owner }

// WithRoles returns a context that has only the roles of this one.
func (c *Context) WithRoles() Context { return Context{rules: c.rules} }

// Policies returns an error if row security would filter a read, as far as the statements so far show.
// That is unsettled if enabling row security would change it, which pg_dump does after the data.
func (c *Context) Policies(reads []table.ViewRead) (unsettled bool, _ error) {
	for _, read := range reads {
		view, t := c.relations[read.View], c.relations[read.Table]
		if t == nil || !slices.Contains(c.views, read.View) {
			continue
		}
		if err := c.rules.Check(*view, *t); err != nil {
			return false, read.Refusal(err)
		}
		unsettled = unsettled || !c.rules.Exempt(*view, *t)
	}
	return unsettled, nil
}

// Unsettled reports whether Policies could be so for any read.
func (c *Context) Unsettled() bool {
	views, all := map[rowsecurity.Relation]bool{}, map[rowsecurity.Relation]bool{}
	for _, name := range c.views {
		views[*c.relations[name]] = true
	}
	for _, relation := range c.relations {
		all[*relation] = true
	}
	for view := range views {
		for read := range all {
			if !c.rules.Exempt(view, read) {
				return true
			}
		}
	}
	return false
}

// markElsewhere marks the tables whose rows an extension keeps in others.
func (s *Schema) markElsewhere() {
	var tables []*schema.Table
	for _, r := range s.tables {
		tables = append(tables, &r.Table)
	}
	schema.MarkCompressed(tables)
	for _, name := range s.hypertables {
		if r := s.tables[name]; r != nil && len(r.Children) == 0 && !s.timescale {
			r.Elsewhere = errors.New("TimescaleDB keeps its rows in chunks, which the dump left out: dump the whole database")
		}
	}
}
