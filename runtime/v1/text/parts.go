package text

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Substring is substring(s FROM start FOR count).
func Substring(env *eval.Env, s string, start, count int32) string {
	skip, take := chars.Span(start, count)
	s = s[chars.Offset(env, s, skip):]
	return s[:chars.Offset(env, s, take)]
}

// SubstringFrom is substring(s FROM start).
func SubstringFrom(env *eval.Env, s string, start int32) string {
	return s[chars.Offset(env, s, int(start)-1):]
}

// Left is left.
func Left(env *eval.Env, s string, n int32) string {
	if n < 0 {
		return s[:lastOffset(env, s, -int(n))]
	}
	return s[:chars.Offset(env, s, int(n))]
}

// Right is right.
func Right(env *eval.Env, s string, n int32) string {
	if n < 0 {
		return s[chars.Offset(env, s, int(-n)):] // the least integer wraps, as on the server
	}
	return s[lastOffset(env, s, int(n)):]
}

// lastOffset returns where the last n characters of s begin.
func lastOffset(env *eval.Env, s string, n int) int {
	i := len(s)
	for i > 0 && n > 0 {
		i--
		if env.Encoding == eval.SQLASCII || !chars.IsContinuation(s[i]) {
			n--
		}
	}
	return i
}

// Overlay is overlay(s PLACING part FROM start).
func Overlay(env *eval.Env, s, part string, start int32) string {
	return OverlayFor(env, s, part, start, Length(env, part))
}

// OverlayFor is overlay(s PLACING part FROM start FOR count).
func OverlayFor(env *eval.Env, s, part string, start, count int32) string {
	head := Substring(env, s, 1, max(start, 0)-1)
	if int(start)+int(count) > math.MaxInt32 {
		panic(fault.Newf(fault.OutOfRange, "integer out of range"))
	}
	return Concat(env, Concat(env, head, part), SubstringFrom(env, s, start+count))
}

// SplitPart is split_part.
func SplitPart(s, delimiter string, n int32) string {
	if n == 0 {
		panic(fault.Newf(fault.InvalidParameter, "field position must not be zero"))
	}
	if delimiter == "" {
		delimiter = "\x00" // which no text has
	}
	if n < 0 {
		n += int32(strings.Count(s, delimiter)) + 2
	}
	for found := true; found && n > 0; n-- {
		var field string
		field, s, found = strings.Cut(s, delimiter)
		if n == 1 {
			return field
		}
	}
	return ""
}

// TrimSpaces is btrim with one argument.
func TrimSpaces(s string) string { return TrimLeftSpaces(TrimPad(s)) }

// TrimLeftSpaces is ltrim with one argument.
func TrimLeftSpaces(s string) string { return strings.TrimLeft(s, " ") }

// Trim is btrim.
func Trim(env *eval.Env, s, set string) string { return TrimLeft(env, TrimRight(env, s, set), set) }

// TrimLeft is ltrim.
func TrimLeft(env *eval.Env, s, set string) string {
	for s != "" {
		width := chars.Width(env, s)
		if !strings.Contains(set, s[:width]) {
			break
		}
		s = s[width:]
	}
	return s
}

// TrimRight is rtrim.
func TrimRight(env *eval.Env, s, set string) string {
	for s != "" {
		last := lastOffset(env, s, 1)
		if !strings.Contains(set, s[last:]) {
			break
		}
		s = s[:last]
	}
	return s
}

// PadLeft is lpad.
func PadLeft(env *eval.Env, s string, width int32, fill string) string {
	kept, padding := pad(env, s, width, fill)
	return Concat(env, padding, kept)
}

// PadRight is rpad.
func PadRight(env *eval.Env, s string, width int32, fill string) string {
	kept, padding := pad(env, s, width, fill)
	return Concat(env, kept, padding)
}

// PadLeftSpaces is lpad with two arguments.
func PadLeftSpaces(env *eval.Env, s string, width int32) string { return PadLeft(env, s, width, " ") }

// PadRightSpaces is rpad with two arguments.
func PadRightSpaces(env *eval.Env, s string, width int32) string { return PadRight(env, s, width, " ") }

func pad(env *eval.Env, s string, width int32, fill string) (kept, padding string) {
	width = max(width, 0)
	missing, unit := width-Length(env, s), Length(env, fill)
	if missing <= 0 || unit == 0 {
		return Left(env, s, width), ""
	}
	if env.Encoding == eval.UTF8 && width >= 1<<30/utf8.UTFMax-1 { // the server allows for the widest characters
		panic(fault.Newf(fault.LimitExceeded, "requested length too large"))
	}
	return s, Left(env, Repeat(env, fill, (missing-1)/unit+1), missing)
}
