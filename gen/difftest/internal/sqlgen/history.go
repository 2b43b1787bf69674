package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
)

// history fills a table in several steps, with changes between them.
func (b *builder) history(t *table, rows int) {
	if b.oneIn(3) {
		b.addGenerated(t)
	}
	const steps = 3
	for step := range steps {
		b.insert(t, (rows+step)/steps)
		for range b.IntN(4) {
			b.change(t)
		}
	}
}

func (b *builder) change(t *table) {
	switch b.IntN(12) {
	case 0, 1:
		b.update(t)
	case 2:
		b.run("DELETE FROM %s WHERE %s", t.name, b.someRows())
	case 3:
		b.run("BEGIN")
		b.insert(t, 3)
		b.update(t)
		b.run("DELETE FROM %s WHERE %s; ROLLBACK", t.name, b.someRows())
	case 4:
		b.run("BEGIN; DO $$ BEGIN PERFORM FROM %s WHERE %s FOR %s; END $$", t.name, b.someRows(), b.either("SHARE", "KEY SHARE", "UPDATE"))
		b.run("SAVEPOINT s")
		b.update(t)
		b.run("%s s; COMMIT", b.either("ROLLBACK TO", "RELEASE"))
	case 5, 6:
		b.addColumn(t)
	case 7, 8:
		b.dropColumn(t)
	case 9:
		b.run("%s %s", b.either("VACUUM", "VACUUM FREEZE", "VACUUM FULL", "VACUUM ANALYZE"), t.name)
	case 10:
		b.run("ANALYZE %s", t.name)
	default:
		if c := pick(b.dice, t.columns); c.typ.long != nil {
			b.run("ALTER TABLE %s ALTER %s SET STORAGE %s", t.name, c.name, b.either("EXTERNAL", "MAIN"))
		}
	}
}

func (b *builder) someRows() string { return fmt.Sprintf("id %% %d = %d", b.between(3, 9), b.IntN(3)) }

func (t *table) writable() []*column {
	return kept(t.columns[1:], func(c *column) bool { return !c.generated })
}

func (b *builder) insert(t *table, rows int) {
	if rows == 0 {
		return
	}
	columns := t.writable()
	into := fmt.Sprintf("INSERT INTO %s (id, %s)", b.either(append([]string{t.name}, t.children...)...),
		list(mapped(columns, func(c *column) string { return c.name })))
	if t.large {
		b.run("%s SELECT n, %s FROM generate_series(%d, %d) n", into, list(mapped(columns, b.series)), t.lastID+1, t.lastID+rows)
		t.lastID += rows
		return
	}
	b.run("%s VALUES\n%s", into, list(times(rows, func() string {
		t.lastID++
		return fmt.Sprintf("(%d, %s)", t.lastID, list(mapped(columns, func(c *column) string { return b.cell(t, c) })))
	})))
}

func (b *builder) series(c *column) string {
	if c.notNull {
		return c.cast(fmt.Sprintf("coalesce(%s, %s)", c.cast(c.typ.series), b.constant(c)))
	}
	return fmt.Sprintf("CASE n %% %d WHEN 0 THEN NULL WHEN 1 THEN %s ELSE %s END", b.between(5, 50), b.constant(c), c.cast(c.typ.series))
}

func (b *builder) cell(t *table, c *column) string {
	switch {
	case !c.notNull && b.oneIn(5):
		return "NULL"
	case c.typ.long != nil && !t.large && b.oneIn(15):
		return c.cast(pick(b.dice, c.typ.long))
	}
	return b.constant(c)
}

func (b *builder) constant(c *column) string {
	var precision, scale int
	if _, err := fmt.Sscanf(c.declared, "numeric(%d,%d)", &precision, &scale); err == nil {
		return c.cast(quote(b.fitting(precision, scale)))
	}
	if c.name == "k" {
		return strconv.Itoa(b.between(-1, 8))
	}
	return c.cast(quote(b.value(c.typ, b.major)))
}

func (b *builder) update(t *table) {
	c := pick(b.dice, t.writable())
	b.run("UPDATE %s SET %s = %s WHERE %s", t.name, c.name, b.cell(t, c), b.someRows())
}

func (b *builder) addColumn(t *table) {
	c := b.column(b.anyType())
	t.columns = append(t.columns, c)
	if !c.notNull && b.oneIn(3) {
		b.run("ALTER TABLE %s ADD %s", t.name, c.definition())
		return
	}
	b.run("ALTER TABLE %s ADD %s DEFAULT %s", t.name, c.definition(), b.constant(c))
	if b.oneIn(2) { // rows that lack the column keep the first default
		b.run("ALTER TABLE %s ALTER %s SET DEFAULT %s", t.name, c.name, b.constant(c))
	}
}

func (b *builder) dropColumn(t *table) {
	if i := b.IntN(len(t.columns)); i >= 2 && !slices.Contains(t.keys, t.columns[i]) {
		b.run("ALTER TABLE %s DROP %s", t.name, t.columns[i].name)
		if t.children != nil && t.columns[i].notNull { // a child that declared it too would keep it, and refuse new rows
			b.run("ALTER TABLE %s DROP IF EXISTS %s", t.children[1], t.columns[i].name)
		}
		t.columns = slices.Delete(t.columns, i, i+1)
	}
}

var generations = []struct{ typ, declared, sql string }{
	{"int8", "int8", "id * 2 + k % 1000000"},
	{"numeric", "numeric(12,2)", "k % 1000000 / 3.0"},
	{"text", "text", "coalesce(k::text, 'none') || '/' || id::text"},
	{"bool", "bool", "k > 2"},
}

func (b *builder) addGenerated(t *table) {
	g, kind := pick(b.dice, generations), "STORED"
	if b.major >= 18 && b.oneIn(2) {
		kind = "VIRTUAL"
	}
	c := &column{name: b.name("g"), declared: g.declared, typ: typeNamed(g.typ), generated: true}
	t.columns = append(t.columns, c)
	b.run("ALTER TABLE %s ADD %s GENERATED ALWAYS AS (%s) %s", t.name, c.definition(), g.sql, kind)
}
