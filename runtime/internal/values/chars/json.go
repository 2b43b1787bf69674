package chars

import "strings"

// AppendJSON appends s as a JSON string, escaping only what PostgreSQL does.
func AppendJSON(dst []byte, s string) []byte {
	const special, escapes, digits = "\"\\\b\f\n\r\t", `"\bfnrt`, "0123456789abcdef"
	dst = append(dst, '"')
	plain := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, plain = append(dst, s[plain:i]...), i+1
		if k := strings.IndexByte(special, c); k >= 0 {
			dst = append(dst, '\\', escapes[k])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
		}
	}
	return append(append(dst, s[plain:]...), '"')
}
