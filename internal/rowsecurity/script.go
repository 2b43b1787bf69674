package rowsecurity

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Finder returns the relation that a statement names, or nil.
type Finder func(sqltext.Name) *Relation

// Follow takes note of a statement that has been applied, if it bears on row security.
func (r *Rules) Follow(statement string, find Finder) {
	const enough = 64 << 10 // for any list of roles or actions
	if first, _ := sqltext.Next(statement, 0); !first.Is("create", "alter", "grant", "revoke", "set", "reset") {
		return
	}
	switch t := sqltext.NewCursor(statement[:min(len(statement), enough)]); {
	case t.Accept("create role"), t.Accept("create user"), t.Accept("create group"):
		r.setAttributes(t, true)
	case t.Accept("alter role"), t.Accept("alter user"):
		r.setAttributes(t, false)
	case t.Accept("grant"):
		r.grant(t)
	case t.Accept("revoke"):
		r.revoke(t)
	case t.Accept("set role"), t.Accept("set local role"), t.Accept("set session authorization"):
		t.Accept("to")
		r.creator = t.Peek().Value()
		if t.Peek().Is("none", "default") {
			r.creator = ""
		}
	case t.Accept("reset role"), t.Accept("reset session authorization"):
		r.creator = ""
	case t.Accept("create"):
		r.create(t, find)
	case t.Accept("alter table"), t.Accept("alter view"):
		t.Accept("if exists")
		t.Accept("only")
		if relation := find(t.Name()); relation != nil {
			r.alter(t, relation)
		}
	}
}

func (r *Rules) create(t sqltext.Cursor, find Finder) {
	for t.Peek().Is("or", "replace", "unlogged", "recursive") {
		t.Take()
	}
	isView := t.Accept("view")
	if !isView && !t.Accept("table") {
		return
	}
	t.Accept("if not exists")
	relation := find(t.Name())
	if relation == nil {
		return
	}
	if !relation.created {
		relation.Owner, relation.created = r.creator, true
	}
	relation.Invoker = false
	if isView {
		t.List()
		if t.Accept("with") {
			relation.setOptions(t.List(), true)
		}
	}
}

func (r *Rules) alter(t sqltext.Cursor, relation *Relation) {
	for len(t) > 0 {
		switch {
		case t.Accept("owner to"):
			relation.Owner = t.Peek().Value()
			if t.Peek().Is("current_user", "current_role", "session_user") {
				relation.Owner = r.creator
			}
		case t.Accept("enable row level security"):
			relation.Enabled = true
		case t.Accept("disable row level security"):
			relation.Enabled = false
		case t.Accept("force row level security"):
			relation.Forced = true
		case t.Accept("no force row level security"):
			relation.Forced = false
		case t.Accept("set"):
			relation.setOptions(t.List(), true)
		case t.Accept("reset"):
			relation.setOptions(t.List(), false)
		}
		if !t.Find(",") {
			return
		}
	}
}

func (v *Relation) setOptions(options []sqltext.Cursor, set bool) {
	for _, option := range options {
		if option.Take().Value() == "security_invoker" {
			v.Invoker = set && (!option.Accept("=") || IsTrue(option.Take().Value()))
		}
	}
}

// IsTrue reads the value of a Boolean option that a server has accepted.
func IsTrue(value string) bool {
	value = strings.ToLower(value)
	return value == "on" || value == "1" || strings.HasPrefix(value, "t") || strings.HasPrefix(value, "y")
}

func (r *Rules) setAttributes(t sqltext.Cursor, created bool) {
	name := t.Take().Value()
	role, known := r.roles[name]
	if t.Peek().Is("set", "reset", "rename") || !created && t.Peek().Is("in") {
		return
	}
	for len(t) > 0 {
		switch word := t.Take(); {
		case word.Is("superuser", "nosuperuser"):
			role.Superuser = word.Is("superuser")
		case word.Is("bypassrls", "nobypassrls"):
			role.Bypasses = word.Is("bypassrls")
		case word.Is("inherit", "noinherit"):
			role.NoInherit = word.Is("noinherit")
		case word.Is("in") && t.Take().Is("role", "group"):
			for _, group := range takeNames(&t) {
				r.Inherit(name, group)
			}
		}
	}
	if role.NoInherit {
		delete(r.groups, name) // versions differ on earlier grants, and this errs towards refusing
	}
	if created || known || role.Superuser || role.Bypasses {
		r.Define(name, role)
	}
}

func takeNames(t *sqltext.Cursor) []string {
	names := []string{t.Take().Value()}
	for t.Accept(",") {
		names = append(names, t.Take().Value())
	}
	return names
}

func (r *Rules) grant(t sqltext.Cursor) {
	groups := takeNames(&t)
	if !t.Accept("to") {
		return // a privilege on something
	}
	members := takeNames(&t)
	stated := t.Find("inherit")
	for _, member := range members {
		for _, group := range groups {
			r.disinherit(member, group)
			if stated && !t.Peek().Is("false") || !stated && !r.roles[member].NoInherit {
				r.Inherit(member, group)
			}
		}
	}
}

func (r *Rules) revoke(t sqltext.Cursor) {
	t.Accept("inherit option for")
	groups := takeNames(&t)
	if !t.Accept("from") {
		return
	}
	for _, member := range takeNames(&t) {
		for _, group := range groups {
			r.disinherit(member, group)
		}
	}
}

func (r *Rules) disinherit(member, group string) {
	if r.groups[member] != nil {
		r.groups[member] = slices.DeleteFunc(r.groups[member], func(other string) bool { return other == group })
	}
}
