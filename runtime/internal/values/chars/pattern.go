package chars

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// CutKeyword removes a keyword of to_char, in its own case or in lower case, from the start of s.
func CutKeyword(s, name string) (spelled, rest string) {
	if len(s) < len(name) || s[0]|0x20 != name[0]|0x20 {
		return "", s
	}
	spelled = s[:len(name)]
	if spelled == name || strings.EqualFold(spelled, name) && !strings.ContainsFunc(spelled, unicode.IsUpper) {
		return spelled, s[len(name):]
	}
	return "", s
}

// CutLiteral removes one character or a quoted string from the start of a pattern of to_char, and passes on each character.
func CutLiteral(pattern string, add func(character string, quoted bool)) (rest string) {
	rest, quoted := strings.CutPrefix(pattern, `"`)
	for rest != "" {
		if quoted && rest[0] == '"' {
			return rest[1:]
		}
		if len(rest) > 1 && rest[0] == '\\' && (quoted || rest[1] == '"') {
			rest = rest[1:]
		}
		_, size := utf8.DecodeRuneInString(rest)
		add(rest[:size], quoted)
		rest = rest[size:]
		if !quoted {
			break
		}
	}
	return rest
}

// AppendOrdinal adds st, nd, rd or th, as suits some digits.
func AppendOrdinal(dst, digits []byte, upper bool) []byte {
	suffix, last := "th", digits[len(digits)-1]
	if teen := len(digits) > 1 && digits[len(digits)-2] == '1'; !teen && last >= '1' && last <= '3' {
		suffix = [...]string{"st", "nd", "rd"}[last-'1']
	}
	if upper {
		suffix = strings.ToUpper(suffix)
	}
	return append(dst, suffix...)
}

// IsAmerican tells the en_US locale from C, for a keyword of to_char that follows lc_monetary or lc_time, and
// raises an error under any other. No source records those settings, but initdb sets them like the database's collation.
func IsAmerican(env *eval.Env, keyword string) bool {
	if env.DoubtCollation != nil {
		env.DoubtCollation()
	}
	locale := env.Collation
	if end := strings.IndexAny(locale, ".;"); end >= 0 {
		locale = locale[:end]
	}
	switch locale {
	case "", "C", "POSIX":
		return false
	case "en_US":
		return true
	}
	panic(fault.Newf(fault.FeatureNotSupported, `the pattern "%s" is not supported under the locale "%s"`, keyword, locale))
}
