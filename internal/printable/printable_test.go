package printable

import (
	"fmt"
	"strings"
	"testing"
)

func TestEscapes(t *testing.T) {
	const harmless = "é日本 \\ \uFFFD 👩\u200D💻 שלום"
	for text, want := range map[string]string{
		harmless:                   harmless,
		"\x00\a\b\r\x1b[2J\x7f":    `\x00\x07\b\r\x1b[2J\x7f`,
		"\u0085\u009b\u009d":       `\u0085\u009B\u009D`,
		"\u202e\u2066\u200f\u061c": `\u202E\u2066\u200F\u061C`,
		"\u2028\u2029":             `\u2028\u2029`,
		"\x9b\xe2\x80":             `\x9b\xe2\x80`,
	} {
		if got := string(Append(nil, []byte(text+"\t\n"))); got != want+`\t\n` {
			t.Errorf("Append(%q) = %q", text, got)
		}
		var got strings.Builder
		if n, err := fmt.Fprint(Lines(&got), text+"\t\n"); n != len(text)+2 || err != nil || got.String() != want+"\t\n" {
			t.Errorf("Lines wrote %q as %q: %d, %v", text, &got, n, err)
		}
	}
}
