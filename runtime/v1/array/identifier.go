package array

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// ParseIdentifier is parse_ident.
func ParseIdentifier(env *eval.Env, s string, strict bool) string {
	parts := NewBuilder(env, text.Type)
	for _, part := range splitIdentifier(s, strict) {
		parts.Add(part, false)
	}
	return parts.Finish()
}

var identifier = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s\v]*(?:"((?:[^"]|"")+)"|([A-Za-z_[:^ascii:]][\w$[:^ascii:]]*))[\s\v]*`)
})

// splitIdentifier returns the parts of a qualified name. Unless strict, anything may follow them.
func splitIdentifier(s string, strict bool) (parts []string) {
	for rest, more := s, true; more; {
		match := identifier().FindStringSubmatch(rest)
		if match != nil {
			rest, more = strings.CutPrefix(rest[len(match[0]):], ".")
		}
		if match == nil || !more && strict && rest != "" {
			panic(fault.Newf(fault.InvalidParameter, `string is not a valid identifier: "%s"`, s))
		}
		lower := []byte(match[2])
		for i, c := range lower {
			if 'A' <= c && c <= 'Z' {
				lower[i] += 'a' - 'A'
			}
		}
		parts = append(parts, strings.ReplaceAll(match[1], `""`, `"`)+string(lower))
	}
	return parts
}
