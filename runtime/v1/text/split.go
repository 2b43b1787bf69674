package text

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Fields is the rows of string_to_table.
type Fields struct {
	env                 *eval.Env
	field, rest         string
	delimiter, forNull  string
	noDelimiter, noNull bool
	more                bool
}

// Split is string_to_table. A NULL delimiter splits s into characters, and fields equal to forNull are NULL.
func Split(env *eval.Env, s, delimiter string, noDelimiter bool, forNull string, noNull bool) Fields {
	return Fields{env: env, rest: s, delimiter: delimiter, forNull: forNull, noDelimiter: noDelimiter, noNull: noNull, more: s != ""}
}

// Next moves to the next field, and reports whether there is one.
func (f *Fields) Next() bool {
	switch {
	case !f.more:
		return false
	case f.noDelimiter:
		width := chars.Width(f.env, f.rest)
		f.field, f.rest, f.more = f.rest[:width], f.rest[width:], width < len(f.rest)
	case f.delimiter == "":
		f.field, f.more = f.rest, false
	default:
		f.field, f.rest, f.more = strings.Cut(f.rest, f.delimiter)
	}
	return true
}

// Value returns the current field.
func (f *Fields) Value() (_ string, null bool) { return f.field, !f.noNull && f.field == f.forNull }
