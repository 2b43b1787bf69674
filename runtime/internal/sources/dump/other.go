package dump

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
)

// maxOtherScript bounds a script that is not a dump.
const maxOtherScript = 64 << 20

// readOtherScript takes SQL that pg_dump did not write as a schema. Its rows
// cannot be known without executing it.
func readOtherScript(stream io.Reader) (*catalog, error) {
	text, err := io.ReadAll(io.LimitReader(stream, maxOtherScript+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) == 0:
		return nil, errors.New("it is empty")
	case isUTF16(text):
		return nil, errors.New("it is in UTF-16, as when PowerShell redirects pg_dump's output: dump with --file, or convert it to UTF-8")
	case len(text) > maxOtherScript || bytes.IndexByte(text, 0) >= 0 || !createsSomething(text):
		return nil, errors.New("it is not a whole dump, a data directory or a schema (give a COPY or CSV file as --table NAME=FILE)")
	}
	return &catalog{schema: declared.New(), script: strings.TrimPrefix(string(text), byteOrderMark), notDumped: true, sawAll: true}, nil
}

func isUTF16(text []byte) bool {
	for _, start := range []string{"\xff\xfe", "\xfe\xff", "-\x00-\x00", "\x00-\x00-"} {
		if bytes.HasPrefix(text, []byte(start)) {
			return true
		}
	}
	return false
}

func createsSomething(text []byte) bool {
	for word := range bytes.FieldsFuncSeq(bytes.TrimPrefix(text, []byte(byteOrderMark)), func(r rune) bool { return r <= ' ' || r == ';' }) {
		if bytes.EqualFold(word, []byte("create")) {
			return true
		}
	}
	return false
}
