package chars

import "bytes"

// AppendQuoted appends a value of CSV in quotes.
func AppendQuoted(dst, value []byte) []byte {
	dst = append(dst, '"')
	for {
		quote := bytes.IndexByte(value, '"')
		if quote < 0 {
			return append(append(dst, value...), '"')
		}
		dst, value = append(append(dst, value[:quote]...), `""`...), value[quote+1:]
	}
}
