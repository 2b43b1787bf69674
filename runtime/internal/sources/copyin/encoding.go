package copyin

import (
	"bytes"
	"math/bits"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const badEncoding = "22021"

// checkEncoding refuses NUL and, unless anyBytes, what is not UTF-8.
func checkEncoding(text []byte, anyBytes bool) error {
	if bytes.IndexByte(text, 0) < 0 && (anyBytes || utf8.Valid(text)) {
		return nil
	}
	if anyBytes {
		return fault.Newf(badEncoding, `invalid byte sequence for encoding "SQL_ASCII": 0x00`)
	}
	for {
		r, size := utf8.DecodeRune(text)
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		text = text[size:]
	}
	// PostgreSQL shows as many bytes as the first one promises.
	promised := bits.LeadingZeros8(^text[0])
	if promised < 2 || promised > utf8.UTFMax {
		promised = 1
	}
	return fault.Newf(badEncoding, `invalid byte sequence for encoding "UTF8": % #x`, text[:min(promised, len(text))])
}
