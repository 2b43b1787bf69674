package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Schema is a set of tables, and the psql script that gives them their history.
type Schema struct {
	Script string
	seed   uint64
	small  []*table
	large  []*table // enough rows to spill
}

// table starts with the columns id, which is unique, and k, which has few values.
type table struct {
	name     string
	columns  []*column
	keys     []*column // that it is partitioned by
	children []string  // by inheritance
	lastID   int
	large    bool
}

type column struct {
	name, declared     string
	typ                *sqlType
	notNull, generated bool
}

func (c *column) definition() string {
	if c.notNull {
		return c.name + " " + c.declared + " NOT NULL"
	}
	return c.name + " " + c.declared
}

// cast returns SQL for a value as the column holds it.
func (c *column) cast(sql string) string {
	return "(" + sql + ")::" + strings.TrimSuffix(c.declared, ` COLLATE "C"`)
}

type builder struct {
	dice
	script strings.Builder
	major  int
	names  int
}

// NewSchema makes tables that a server of this major version, or a later one, accepts.
func NewSchema(seed uint64, major, largeRows int) *Schema {
	b, s := &builder{dice: newDice(seed, 0), major: major}, &Schema{seed: seed}
	b.script.WriteString(prelude + containerPrelude)
	someTypes := func() []*sqlType { return times(b.between(3, 10), b.anyType) }
	s.small = []*table{b.table(slices.Concat(shuffled(b.dice, scalars), someTypes()), 40, false)}
	for _, rows := range []int{50, 30, 20, 10, b.IntN(3)} {
		s.small = append(s.small, b.table(someTypes(), rows, false))
	}
	s.large = []*table{b.table(someTypes(), largeRows, true), b.table(someTypes(), largeRows/2, true)}
	s.Script = b.script.String()
	return s
}

const primaryKey = "PRIMARY KEY (id), "

// WithoutIndexes returns a script for the same rows, in tables that a server can only scan.
func (s *Schema) WithoutIndexes() string { return strings.ReplaceAll(s.Script, primaryKey, "") }

func (b *builder) run(format string, args ...any) { fmt.Fprintf(&b.script, format+";\n", args...) }

func (b *builder) name(prefix string) string {
	b.names++
	return prefix + strconv.Itoa(b.names)
}

func (b *builder) column(t *sqlType) *column {
	c := &column{name: b.name("c"), declared: t.name, typ: t, notNull: b.oneIn(3)}
	if t.variants != nil && !b.oneIn(3) {
		c.declared = pick(b.dice, t.variants)
	}
	return c
}

func (b *builder) table(types []*sqlType, rows int, large bool) *table {
	t, key := &table{name: b.name("t"), large: large}, b.either("int2", "int4", "int4", "int8")
	t.columns = append([]*column{
		{name: "id", declared: "int4", typ: typeNamed("int4"), notNull: true},
		{name: "k", declared: key, typ: typeNamed(key), notNull: b.oneIn(3)},
	}, mapped(types, b.column)...)
	switch b.IntN(6) {
	case 0, 1:
		b.run("CREATE TABLE %s (%s)%s", t.name, b.definitions(t), b.partitioning(t, t.name, 2))
	case 2:
		t.children = []string{b.name("child"), b.name("child")}
		b.run("CREATE TABLE %s (%s)", t.name, b.definitions(t))
		b.run("CREATE TABLE %s (extra text) INHERITS (%s)", t.children[0], t.name)
		b.run("CREATE TABLE %s (extra text, %s)", t.children[1], b.definitions(t))
		b.run("ALTER TABLE %s INHERIT %s", t.children[1], b.either(t.name, t.children[0]))
	default:
		b.run("CREATE TABLE %s (%s%s)", t.name, b.either("", "unread point DEFAULT '(1,2)', ", primaryKey), b.definitions(t))
	}
	b.history(t, rows)
	return t
}

// definitions lists the columns in a new order each time.
func (b *builder) definitions(t *table) string {
	return list(mapped(shuffled(b.dice, t.columns), (*column).definition))
}

// partitioning returns a PARTITION BY clause, and then statements that give every row a partition.
func (b *builder) partitioning(t *table, parent string, levels int) string {
	keys := shuffled(b.dice, kept(t.columns, func(c *column) bool { return c.typ.bounds != nil && c.declared == c.typ.name }))[:b.between(1, 2)]
	strategy := b.either("RANGE", "RANGE", "LIST", "HASH")
	var bounds []string
	switch strategy {
	case "RANGE":
		bounds = b.rangeBounds(keys)
	case "LIST":
		keys = keys[:1]
		for values := range slices.Chunk(shuffled(b.dice, append(mapped(keys[0].typ.bounds, quote), "NULL"))[1:], 2) {
			bounds = append(bounds, "FOR VALUES IN ("+list(values)+")")
		}
		bounds = append(bounds, "DEFAULT")
	default:
		keys[0] = pick(b.dice, kept(t.columns, func(c *column) bool { return hashesAlike(c.typ) }))
		bounds = mapped(bars("2, REMAINDER 0|4, REMAINDER 1|4, REMAINDER 3"), func(s string) string { return "FOR VALUES WITH (MODULUS " + s + ")" })
	}
	t.keys = append(t.keys, keys...)
	sql := fmt.Sprintf(" PARTITION BY %s (%s)", strategy, list(mapped(keys, func(c *column) string { return c.name })))
	for _, bound := range bounds {
		name, below := b.name("part"), ""
		if levels > 1 && b.oneIn(5) {
			below = b.partitioning(t, name, levels-1)
		}
		if b.oneIn(3) {
			sql += fmt.Sprintf(";\nCREATE TABLE %s (%s)%s;\nALTER TABLE %s ATTACH PARTITION %[1]s %[5]s", name, b.definitions(t), below, parent, bound)
		} else {
			sql += fmt.Sprintf(";\nCREATE TABLE %s PARTITION OF %s %s%s", name, parent, bound, below)
		}
	}
	return sql
}

// hashesAlike reports whether every server puts a value in the same hash partition.
func hashesAlike(t *sqlType) bool {
	return t.sorts() && t.element == nil && t.name != "money" && t.name != "mood"
}

func (b *builder) rangeBounds(keys []*column) []string {
	points := mapped(slices.Concat([]string{"MINVALUE"}, mapped(keys[0].typ.bounds, quote), []string{"MAXVALUE"}), func(first string) string {
		switch {
		case len(keys) == 1:
			return first
		case first[0] == 'M':
			return first + ", " + first
		}
		return first + ", " + b.either("MINVALUE", "MAXVALUE", quote(pick(b.dice, keys[1].typ.bounds)))
	})
	points = kept(points, func(string) bool { return !b.oneIn(3) })
	bounds := []string{"DEFAULT"}
	for i := 1; i < len(points); i++ {
		if !b.oneIn(5) {
			bounds = append(bounds, fmt.Sprintf("FOR VALUES FROM (%s) TO (%s)", points[i-1], points[i]))
		}
	}
	return bounds
}
