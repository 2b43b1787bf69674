package sqltext

import (
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// The tests of package cluster restore rendered DDL on real servers.
func TestQuotingSurvivesTheServer(t *testing.T) {
	server := pgtest.Start(t)
	for keyword := range strings.FieldsSeq(server.Run(t, "SELECT word FROM pg_get_keywords() WHERE catcode <> 'U'")) {
		if Identifier(keyword) == keyword {
			t.Errorf("%s is not quoted", keyword)
		}
	}
	conn := server.Connect(t)
	for _, text := range []string{"plain_1", "1a", "Upper", `a"b`, "it's", `\'; --`, "two\nlines", "é", "$$"} {
		rows, _ := conn.Query(t.Context(), "SELECT "+Literal(text)+" AS "+Identifier(text)) // Err reports it
		var got string
		if !rows.Next() || rows.Scan(&got) != nil || got != text || rows.FieldDescriptions()[0].Name != text {
			t.Errorf("%q came back as %q, with error %v", text, got, rows.Err())
		}
		rows.Close()
	}
}
