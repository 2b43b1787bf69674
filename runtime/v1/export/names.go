package export

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

// longestStem leaves room for an extension within the 255 bytes of most file systems.
const longestStem = 240

// fileNames returns SCHEMA.TABLE and the extension for each table, with %XX for what is not safe
// on every system. No two are the same, even where case does not count.
func fileNames(tables []*whole.Table, extension string) []string {
	names, uses := make([]string, len(tables)), map[string]int{}
	for i, t := range tables {
		names[i] = stem(t.Name, isSafe)
		uses[strings.ToLower(names[i])]++
	}
	for i, t := range tables {
		if uses[strings.ToLower(names[i])] > 1 {
			names[i] = stem(t.Name, func(c rune) bool { return isSafe(c) && unicode.ToLower(c) == c })
		}
		names[i] += extension
	}
	return names
}

func isSafe(c rune) bool {
	return unicode.IsPrint(c) && c != utf8.RuneError && !strings.ContainsRune(`./\:*?"<>|%`, c)
}

// unsafeStart matches the devices of Windows, and what a command would take for a flag.
var unsafeStart = regexp.MustCompile(`^(?i:-|(con|prn|aux|nul|com\d|lpt\d) *\.)`)

func stem(name table.Name, keep func(rune) bool) string {
	text := escape(name.Schema, keep) + "." + escape(name.Table, keep)
	if unsafeStart.MatchString(text) {
		text = fmt.Sprintf("%%%02X%s", text[0], text[1:])
	}
	if len(text) <= longestStem {
		return text
	}
	hash := sha256.Sum256([]byte(text))
	suffix := fmt.Sprintf("%%~%x", hash[:8])
	return strings.ToValidUTF8(text[:longestStem-len(suffix)], "") + suffix
}

func escape(text string, keep func(rune) bool) string {
	var escaped []byte
	for text != "" {
		c, size := utf8.DecodeRuneInString(text)
		for _, b := range []byte(text[:size]) {
			if keep(c) {
				escaped = append(escaped, b)
			} else {
				escaped = fmt.Appendf(escaped, "%%%02X", b)
			}
		}
		text = text[size:]
	}
	return string(escaped)
}
