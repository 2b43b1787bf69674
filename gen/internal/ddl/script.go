package ddl

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/suggest"
)

// head is what a statement's first words say, which is known even if it does not parse.
type head struct {
	verb, object string
	name         catalog.Name
	text         string
}

var (
	verbs   = []string{"create", "alter", "drop"}
	objects = []string{"table", "view", "type", "domain", "collation", "schema", "sequence"}
)

// headBytes is room for the longest head, and spares scanning a long INSERT.
const headBytes = 2048

func headOf(text string) head {
	tokens := sqltext.NewCursor(text[:min(len(text), headBytes)])
	next := func(skipped ...string) string {
		for len(tokens) > 0 && tokens[0].Is(skipped...) {
			tokens = tokens[1:]
		}
		if len(tokens) == 0 {
			return ""
		}
		word := tokens[0].Value()
		tokens = tokens[1:]
		return word
	}
	h := head{text: text, verb: next()}
	h.object = next("or", "replace", "global", "local", "session", "temp", "temporary",
		"unlogged", "foreign", "materialized", "recursive")
	h.name.Name = next("if", "not", "exists", "only")
	for next() == "." {
		h.name = catalog.Name{Schema: h.name.Name, Name: next()}
	}
	return h
}

// matters reports whether the statement may change the catalog. A misspelt
// keyword counts, so that it is reported.
func (h head) matters() bool {
	switch h.verb {
	case "do":
		return true
	case "set", "reset":
		return h.object == "search_path" || h.object == "schema" || h.object == "all"
	case "select":
		return h.has("set_config", "into")
	case "alter":
		if h.object == "index" {
			return h.has("rename")
		}
	}
	return suggest.Hint(h.verb, verbs) != "" && suggest.Hint(h.object, objects) != ""
}

func (h head) isOfRoutine() bool {
	return slices.Contains(verbs, h.verb) && slices.Contains([]string{"function", "routine", "aggregate", "operator"}, h.object)
}

func (h head) has(words ...string) bool {
	return slices.ContainsFunc(sqltext.NewCursor(h.text), func(t sqltext.Token) bool { return t.Is(words...) })
}

// committed leaves out the statements that a ROLLBACK undoes.
func committed(statements []sqlparse.Statement) []sqlparse.Statement {
	var kept []sqlparse.Statement
	var marks map[string]int // where the transaction, named "", and its savepoints began
	for _, statement := range statements {
		switch h := headOf(statement.Text); h.verb {
		case "begin", "start":
			if marks == nil {
				marks = map[string]int{"": len(kept)}
			}
		case "commit", "end":
			marks = nil
		case "savepoint":
			if marks != nil {
				marks[h.object] = len(kept)
			}
		case "rollback", "abort":
			savepoint := ""
			if tokens := sqltext.NewCursor(h.text); h.has("to") {
				savepoint = tokens[len(tokens)-1].Value()
			}
			if mark, ok := marks[savepoint]; ok {
				kept = kept[:min(mark, len(kept))]
			}
			if savepoint == "" {
				marks = nil
			}
		default:
			kept = append(kept, statement)
		}
	}
	return kept
}

// runBlock applies the DDL that is written out in a DO block. Migrations wrap
// a statement in one to mean "unless that was done already", so each is tried,
// and one that fails is taken to have been skipped.
func (b *builder) runBlock() {
	block := b.statement
	for body := range sqltext.Tokens(block.Text) {
		if body.Kind != sqltext.String || body.Text[0] != '$' {
			continue
		}
		text := body.Value()
		tagLength := (len(body.Text) - len(text)) / 2
		start := -1
		for token := range sqltext.Tokens(text) {
			switch {
			case start < 0 && token.Is(verbs...):
				start = token.Start
			case start >= 0 && token.Is(";"):
				_ = b.run(sqlparse.Statement{Pos: block.At(body.Start + tagLength + start), Text: text[start:token.Start]})
				start = -1
			}
		}
	}
}
