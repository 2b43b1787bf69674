package ddl

import (
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// disguise is what a CHECK constraint stands for after downgrade.
type disguise uint8

const (
	virtualColumn disguise = iota + 1
	notNullConstraint
)

// downgrade rewrites PostgreSQL 18's CREATE and ALTER TABLE for the grammar of
// version 17, leaving every other byte in place. It also returns, by location,
// the constraints that it disguised.
func downgrade(text string) (string, map[int32]disguise) {
	d := &downgrader{text: []byte(text), tokens: codeTokens(text), disguises: map[int32]disguise{}}
	itemDepth := 0 // where columns and constraints are listed
	if d.at(0, "create") {
		itemDepth = 1
	}
	depth, enforceable := 0, false
	for i, token := range d.tokens {
		switch {
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		case depth > itemDepth:
			d.keyColumn(i, enforceable)
		case depth < itemDepth:
		case token.Is(","):
			enforceable = false
		case token.Is("check", "references", "foreign") || d.at(i, "alter", "constraint"):
			enforceable = true
			d.alterConstraint(i)
		case token.Is("enforced") && enforceable && !d.token(i-1).Is("references", "constraint", "collate", "."):
			if d.at(i-1, "not") {
				d.replace(i-1, i-1, "")
			}
			d.replace(i, i, "")
		case d.at(i, "generated", "always", "as", "("):
			d.generated(i)
		case d.at(i, "not", "null"):
			d.notNull(i)
		}
	}
	return string(d.text), d.disguises
}

type downgrader struct {
	text      []byte
	tokens    []sqlparse.Token
	disguises map[int32]disguise
}

func (d *downgrader) token(i int) sqlparse.Token {
	if i < 0 || i >= len(d.tokens) {
		return sqlparse.Token{Kind: sqlparse.Symbol}
	}
	return d.tokens[i]
}

// at reports whether the words start at token i.
func (d *downgrader) at(i int, words ...string) bool {
	for j, word := range words {
		if !d.token(i + j).Is(word) {
			return false
		}
	}
	return true
}

func (d *downgrader) isName(i int) bool {
	return d.token(i).Kind == sqlparse.Word || d.token(i).Kind == sqlparse.QuotedName
}

// replace overwrites tokens first to last with text that is no longer.
func (d *downgrader) replace(first, last int, text string) {
	span := d.text[d.tokens[first].Start:d.tokens[last].End()]
	for i := copy(span, text); i < len(span); i++ {
		span[i] = ' '
	}
}

// constraintStart steps back over the name of the constraint at token i.
func (d *downgrader) constraintStart(i int) int {
	if d.at(i-2, "constraint") {
		return i - 2
	}
	return i
}

func (d *downgrader) disguise(i int, as disguise) {
	d.disguises[int32(d.tokens[d.constraintStart(i)].Start)] = as
}

// keyColumn removes the marks of temporal keys.
func (d *downgrader) keyColumn(i int, inForeignKey bool) {
	switch {
	case d.at(i, "without", "overlaps", ")"):
		d.replace(i, i+1, "")
	case inForeignKey && d.at(i-1, ",", "period") && d.isName(i+1) && d.at(i+2, ")"):
		d.replace(i, i, "")
	}
}

// generated turns a virtual column's GENERATED ALWAYS AS (x) into CHECK (x).
func (d *downgrader) generated(i int) {
	after := i + 4
	for depth := 1; depth > 0 && after < len(d.tokens); after++ {
		if d.at(after, "(") {
			depth++
		} else if d.at(after, ")") {
			depth--
		}
	}
	if d.at(after, "stored") {
		return
	}
	if d.at(after, "virtual") {
		d.replace(after, after, "")
	}
	d.replace(i, i+2, "CHECK")
	d.disguise(i, virtualColumn)
}

// notNull turns the table constraint NOT NULL x into CHECK(x), and removes a
// column's NOT NULL NO INHERIT, which promises nothing of descendants.
func (d *downgrader) notNull(i int) {
	start := d.constraintStart(i)
	switch {
	case d.token(start-1).Is("(", ",", "add") && d.isName(i+2):
		d.replace(i, i+2, "CHECK("+d.tokens[i+2].Text+")")
		d.disguise(i, notNullConstraint)
	case d.at(i+2, "no", "inherit"):
		d.replace(start, i+3, "")
	}
}

// alterConstraint likewise reads a constraint that stops being inherited as dropped.
func (d *downgrader) alterConstraint(i int) {
	switch {
	case !d.at(i, "alter"):
	case d.at(i+3, "no", "inherit"):
		d.replace(i, i, "DROP")
		d.replace(i+3, i+4, "")
	case d.at(i+3, "inherit"):
		d.replace(i+3, i+3, "")
	}
}
