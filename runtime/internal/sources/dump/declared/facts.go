package declared

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// Facts returns what a dump says of its relations besides their columns' names and types.
func (s *Schema) Facts() (relations []facts.Relation) {
	// The server prints an expression as the dump has it, but for the schemas that its search path leaves out.
	printsAlike := !s.Unqualified() && s.SearchPath == ""
	add := func(name sqltext.Name, ownerColumn string) *facts.Relation {
		r := facts.Relation{Name: name, Values: facts.Values{}}
		if known := s.relations[schema.TableName(name)]; known != nil && known.Owner != "" {
			r.Values[ownerColumn] = known.Owner
		}
		relations = append(relations, r)
		return &relations[len(relations)-1]
	}
	for _, t := range s.Tables() {
		r := add(t.Name, "tableowner")
		for _, c := range t.Columns {
			v, given := facts.Values{"column_name": c.Name}, t.Defaults[c.Name]
			if given == (Default{}) || given.identity || given.written != "" && printsAlike {
				v["column_default"] = facts.AsSeen(given.written)
			}
			switch {
			case !given.identity:
				v.SetIdentity("")
			case given.Always:
				v.SetIdentity("ALWAYS")
			default:
				v.SetIdentity("BY DEFAULT")
			}
			r.Columns = append(r.Columns, v)
		}
	}
	for _, kept := range s.statements { // the last definition of a view is the real one
		if t := sqltext.NewCursor(kept.text); t.AcceptAny("create view", "create or replace view") {
			r := add(s.NewName(t.Name()), "viewowner")
			if t.Find("as") && len(t) > 0 && printsAlike && !t.Has("check option") {
				r.Values["definition"] = " " + facts.AsSeen(strings.TrimSuffix(kept.text[t[0].Start:], ";")) + ";"
			}
		}
	}
	return relations
}
