package copyfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/transcode"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

const byteOrderMark = "\ufeff"

// encoding is a file's encoding. UTF-8 needs no decoder.
type encoding struct{ decoder transcode.Decoder }

func findEncoding(name string) (*encoding, error) {
	switch known, found := table.EncodingNamed(name); {
	case fold(name) == "utf16", fold(name) == "utf16le":
		return &encoding{transcode.UTF16(binary.LittleEndian)}, nil
	case fold(name) == "utf16be":
		return &encoding{transcode.UTF16(binary.BigEndian)}, nil
	case !found:
		return nil, fmt.Errorf("%q is not one of UTF8, UTF16LE, UTF16BE and PostgreSQL's single-byte encodings, such as LATIN1 or WIN1252", name)
	case known.Converted():
		return &encoding{transcode.SingleByte(known)}, nil
	}
	return &encoding{}, nil
}

// detectEncoding goes by a byte order mark, then by the option, then by the
// zero bytes that UTF-16 puts in ASCII. It returns nil for UTF-8.
func detectEncoding(start []byte, given *encoding) transcode.Decoder {
	switch marked, zero := transcode.MarkedUTF16(start), slices.Index(start[:min(len(start), 2)], 0); {
	case marked != nil, bytes.HasPrefix(start, []byte(byteOrderMark)):
		return marked
	case given != nil:
		return given.decoder
	case zero == 1:
		return transcode.UTF16(binary.LittleEndian)
	case zero == 0:
		return transcode.UTF16(binary.BigEndian)
	}
	return nil
}
