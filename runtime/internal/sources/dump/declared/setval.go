package declared

import (
	"strconv"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// followSetval takes the arguments of the call with which pg_dump restores a sequence.
func (s *Schema) followSetval(arguments []sqltext.Cursor) {
	if len(arguments) != 3 || !arguments[2].Peek().Is("true", "false") {
		return
	}
	var digits string
	for _, token := range arguments[1] {
		digits += token.Text
	}
	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return
	}
	if s.sequenceRows == nil {
		s.sequenceRows = map[table.Name]string{}
	}
	name := s.resolve(new(sqltext.NewCursor(arguments[0].Peek().Value())).Name(), keyOf(s.sequences))
	s.sequenceRows[schema.TableName(name)] = strconv.FormatInt(value, 10) + "\t" + arguments[2].Peek().Value() + "\n"
}

// IsSequence reports whether a sequence of a name is declared.
func (s *Schema) IsSequence(name table.Name) bool {
	return s.sequences[sqltext.Name{Schema: name.Schema, Name: name.Table}] != nil
}

// SequenceRow returns last_value and is_called as a line of COPY text, if a dump has set them.
func (c *Context) SequenceRow(name table.Name) (string, bool) {
	row, found := c.sequenceRows[name]
	return row, found
}
