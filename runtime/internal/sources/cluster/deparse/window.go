package deparse

import (
	"slices"
	"strings"
)

// windowCall writes a window's definition in full with each of its calls.
func (s *scope) windowCall(n *node) string {
	sql := s.functionName(n.OID("winfnoid"))
	if n.Bool("winstar") {
		sql += "(*)"
	} else {
		sql += s.args(n)
	}
	if filter := n.Get("aggfilter"); filter != nil {
		sql += " FILTER (WHERE " + s.expr(filter) + ")"
	}
	window := at(s.windows, slices.IndexFunc(s.windows, func(w *node) bool { return w.Int("winref") == n.Int("winref") }))
	key := func(n *node) string { return s.key(n.Int("tleSortGroupRef")) }
	return sql + " OVER (" + strings.Join(slices.DeleteFunc([]string{
		clause("PARTITION BY ", each(window.List("partitionClause"), key)),
		clause("ORDER BY ", each(window.List("orderClause"), func(n *node) string { return key(n) + s.direction(n) })),
		s.frame(window),
	}, func(part string) bool { return part == "" }), " ") + ")"
}

// frameWords has the text of each bit of a window's frameOptions, in the order in which they are written.
var frameWords = []struct {
	bit          int
	offset, text string
}{
	{0x2, "", "RANGE BETWEEN"}, {0x4, "", "ROWS BETWEEN"}, {0x8, "", "GROUPS BETWEEN"},
	{0x20, "", "UNBOUNDED PRECEDING AND"}, {0x200, "", "CURRENT ROW AND"},
	{0x800, "startOffset", "PRECEDING AND"}, {0x2000, "startOffset", "FOLLOWING AND"},
	{0x100, "", "UNBOUNDED FOLLOWING"}, {0x400, "", "CURRENT ROW"},
	{0x1000, "endOffset", "PRECEDING"}, {0x4000, "endOffset", "FOLLOWING"},
	{0x8000, "", "EXCLUDE CURRENT ROW"}, {0x10000, "", "EXCLUDE GROUP"}, {0x20000, "", "EXCLUDE TIES"},
}

func (s *scope) frame(window *node) string {
	const written = 0x1
	options := window.Int("frameOptions")
	var words []string
	for _, word := range frameWords {
		if options&written == 0 || options&word.bit == 0 {
			continue
		}
		if word.offset != "" {
			words = append(words, s.expr(window.Get(word.offset)))
		}
		words = append(words, word.text)
	}
	return strings.Join(words, " ")
}
