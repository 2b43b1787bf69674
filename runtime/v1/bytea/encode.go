package bytea

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	base64Alphabet  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	base64LineBytes = 57 // 76 characters
)

// Encode is encode.
func Encode(env *eval.Env, v, format string) string {
	switch strings.ToLower(format) {
	case "hex":
		return env.Keep(hex.AppendEncode(env.Sized(2*len(v)), chars.Bytes(v)))
	case "base64":
		return env.Keep(appendBase64(env.Buffer(), chars.Bytes(v)))
	case "escape":
		return env.Keep(appendEscaped(env.Buffer(), v))
	}
	panic(invalid(`unrecognized encoding: "%s"`, format))
}

// Decode is decode.
func Decode(env *eval.Env, text, format string) string {
	switch strings.ToLower(format) {
	case "hex":
		return decodeHex(env, text)
	case "base64":
		return decodeBase64(env, text)
	case "escape":
		return decodeEscape(env, text)
	}
	panic(invalid(`unrecognized encoding: "%s"`, format))
}

func invalid(format string, args ...any) *fault.Error {
	return fault.Newf(fault.InvalidParameter, format, args...)
}

func isBlank(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func decodeHex(env *eval.Env, s string) string {
	digit := func(i int) byte {
		if i == len(s) {
			panic(invalid("invalid hexadecimal data: odd number of digits"))
		}
		value, ok := chars.HexDigit(s[i])
		if !ok {
			panic(invalid(`invalid hexadecimal digit: "%s"`, s[i:i+chars.Width(env, s[i:])]))
		}
		return value
	}
	b := env.Sized(len(s) / 2)
	for i := 0; i < len(s); i++ {
		if !isBlank(s[i]) {
			b = append(b, digit(i)<<4|digit(i+1))
			i++
		}
	}
	return env.Keep(b)
}

func appendEscaped(dst []byte, v string) []byte {
	for _, c := range []byte(v) {
		switch {
		case c == 0 || c >= 0x80:
			dst = append(dst, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		case c == '\\':
			dst = append(dst, c, c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

func decodeEscape(env *eval.Env, text string) string {
	s := env.Encode(text)
	b := env.Sized(len(s))
	for s != "" {
		switch {
		case s[0] != '\\':
			b, s = append(b, s[0]), s[1:]
		case strings.HasPrefix(s, `\\`):
			b, s = append(b, '\\'), s[2:]
		case len(s) >= 4 && s[1]-'0' < 4 && s[2]-'0' < 8 && s[3]-'0' < 8:
			b, s = append(b, (s[1]-'0')<<6|(s[2]-'0')<<3|(s[3]-'0')), s[4:]
		default:
			panic(fault.Newf(fault.InvalidText, "invalid input syntax for type bytea"))
		}
	}
	return env.Keep(b)
}

func appendBase64(dst, v []byte) []byte {
	for ; len(v) >= base64LineBytes; v = v[base64LineBytes:] {
		dst = append(base64.StdEncoding.AppendEncode(dst, v[:base64LineBytes]), '\n')
	}
	return base64.StdEncoding.AppendEncode(dst, v)
}

// decodeBase64 is laxer than encoding/base64, as the server is: data may follow
// padding, and every group from then on is as short as the padded one.
func decodeBase64(env *eval.Env, s string) string {
	b := env.Sized(len(s))
	group, symbols, groupBytes := 0, 0, 3
	for i, c := range []byte(s) {
		value := strings.IndexByte(base64Alphabet, c)
		switch {
		case isBlank(c):
			continue
		case c == '=' && groupBytes == 3:
			groupBytes = symbols - 1
			if groupBytes < 1 {
				panic(invalid(`unexpected "=" while decoding base64 sequence`))
			}
		case c != '=' && value < 0:
			panic(invalid(`invalid symbol "%s" found while decoding base64 sequence`, s[i:i+chars.Width(env, s[i:])]))
		}
		group = group<<6 | max(value, 0)
		symbols++
		if symbols == 4 {
			b = append(b, []byte{byte(group >> 16), byte(group >> 8), byte(group)}[:groupBytes]...)
			group, symbols = 0, 0
		}
	}
	if symbols != 0 {
		panic(invalid("invalid base64 end sequence"))
	}
	return env.Keep(b)
}
