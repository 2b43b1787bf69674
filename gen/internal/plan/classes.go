package plan

import (
	"cmp"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// class is expressions of one type that are equal in every row.
//
// Its members read tables as the query names them. Partitions are found when
// the query runs, so however many there are, they add none.
type class struct {
	members  []*ir.Expr
	constant *ir.Expr // one that reads no column, if any
	equality *ir.Expr // a pattern for those that are derived
}

// classes holds what some conditions make equal.
type classes struct {
	list  []*class
	byKey map[string]*class
}

// findClasses gathers equalities. It leaves out those that can fail, since a
// derived condition would evaluate them for other rows.
func findClasses(conditions []*ir.Expr) *classes {
	c := &classes{byKey: map[string]*class{}}
	for _, e := range conditions {
		if e.Op == ir.Equal && !e.IsFixed() && !failsByRow(e) {
			c.merge(c.add(e.Args[0], e), c.add(e.Args[1], e))
		}
	}
	// Constants cross from a value to its widened form, and never back.
	for changed := true; changed; {
		changed = false
		for _, class := range c.list {
			for _, member := range class.members {
				if class.constant == nil {
					class.constant = c.constant(member)
					changed = changed || class.constant != nil
				}
			}
		}
	}
	return c
}

func (c *classes) add(e, equality *ir.Expr) *class {
	if e.IsFixed() {
		return &class{constant: e}
	}
	key := e.Key()
	if c.byKey[key] == nil {
		c.byKey[key] = &class{members: []*ir.Expr{e}, equality: equality}
		c.list = append(c.list, c.byKey[key])
	}
	return c.byKey[key]
}

func (c *classes) merge(into, from *class) {
	if into == from {
		return
	}
	if into.members == nil {
		into, from = from, into
	}
	if into.constant == nil {
		into.constant = from.constant
	}
	for _, member := range from.members {
		into.members, c.byKey[member.Key()] = append(into.members, member), into
	}
	c.list = slices.DeleteFunc(c.list, func(other *class) bool { return other == from })
}

// of returns the class that e is a member of, or nil.
func (c *classes) of(e *ir.Expr) *class { return c.byKey[e.Key()] }

// constant returns the value that e always has, or nil.
func (c *classes) constant(e *ir.Expr) *ir.Expr {
	if e.IsFixed() {
		return e
	}
	if class := c.of(e); class != nil && class.constant != nil {
		return class.constant
	}
	if widens(e) {
		if narrow := c.constant(e.Args[0]); narrow != nil {
			return e.WithArgs(narrow)
		}
	}
	return nil
}

func (c *classes) equal(a, b *ir.Expr) bool { return c.identity(a) == c.identity(b) }

// identity returns a key that is the same for expressions that are equal.
func (c *classes) identity(e *ir.Expr) string {
	if class := c.of(e); class != nil {
		return class.members[0].Key()
	}
	return e.Key()
}

// facts returns conditions that all of a node's rows meet, and a function that
// restates an expression in their terms.
func facts(n Node) (conditions []*ir.Expr, restate func(*ir.Expr) *ir.Expr) {
	var projects []*Project
	var gather func(Node)
	gather = func(n Node) {
		switch n := n.(type) {
		case *Scan:
			conditions = append(conditions, n.Filters...)
		case *Filter:
			conditions = append(conditions, n.Conditions...)
			gather(n.Input)
		case *Project:
			projects = append(projects, n)
			gather(n.Input)
		case *Join:
			if n.Kind == Inner {
				conditions = slices.Concat(conditions, n.Conditions, mapped(n.Keys, JoinKey.condition))
			}
			if n.Kind.returnsProbe() && !n.Kind.padsProbe() {
				gather(n.Probe)
			}
			if n.Kind.returnsBuild() && !n.Kind.padsBuild() {
				gather(n.Build)
			}
		case *OneRow, *Expand, *Union, *Aggregate, *Sort, *Limit, *Gather, *Materialize, *Rescan, *Generate, *Recursive, *WorkScan, *Window, *Exchange:
		}
	}
	gather(n)
	restate = func(e *ir.Expr) *ir.Expr {
		for _, project := range projects {
			e = substitute(e, project.Columns)
		}
		return e
	}
	return mapped(conditions, restate), restate
}

func (k JoinKey) condition() *ir.Expr {
	if k.NullsEqual {
		return ir.Predicate(ir.NotDistinct, k.Probe, k.Build)
	}
	return ir.Predicate(ir.Equal, k.Probe, k.Build)
}

// orderBy sorts by the keys that can tell rows apart.
func (b *builder) orderBy(input Node, keys []ir.SortKey) Node {
	conditions, restate := facts(input)
	known := findClasses(conditions)
	var earlier []*ir.Expr
	kept, dropped := split(keys, func(key ir.SortKey) bool {
		e := restate(key.Expr)
		repeats := slices.ContainsFunc(earlier, func(other *ir.Expr) bool { return known.equal(e, other) })
		earlier = append(earlier, e)
		return !repeats && known.constant(e) == nil
	})
	n := input
	if kept != nil && !sortedForWindow(input, 0, kept) {
		n = b.sort(input, kept)
	}
	for _, key := range dropped {
		b.note(n, "no need to sort by", key.Expr)
	}
	return n
}

// essentialKeys splits group keys into those that tell groups apart, and
// definitions of the rest. One always stays, so that no input makes no group.
func (b *builder) essentialKeys(input Node, keys []ir.Computed) (kept, implied []ir.Computed) {
	conditions, restate := facts(input)
	known := findClasses(conditions)
	first := map[string]*ir.Column{}
	for i, key := range keys {
		e := restate(key.Expr)
		value, identity := known.constant(e), known.identity(e)
		if column := first[identity]; column != nil {
			value = ir.RefTo(column)
		}
		if value == nil || !interchangeable(e, value) || kept == nil && i == len(keys)-1 {
			kept, first[identity] = append(kept, key), cmp.Or(first[identity], key.Column)
			continue
		}
		implied = append(implied, ir.Computed{Column: key.Column, Expr: value})
		b.note(input, "no need to group by", key.Expr)
	}
	return kept, implied
}
