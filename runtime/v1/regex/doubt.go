package regex

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// byLocale reports whether the collation may decide if the pattern matches s.
// All agree on ASCII, and others come into it through a class or through case.
func (p *Pattern) byLocale(s string, ignoreCase bool) bool {
	has := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(p.source, part) {
				return true
			}
		}
		return false
	}
	return !chars.IsASCII(s) && (has(`\w`, `\W`, `\s`, `\S`, `\m`, `\M`, `\y`, `\Y`, `\<`, `\>`, "[:") ||
		(ignoreCase || has("(?i")) && (!chars.IsASCII(p.source) || has(`\u`, `\U`, `\x`)))
}
