package copyfile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/transcode"
)

const byteOrderMark = "\ufeff"

// encoding is a file's encoding. UTF-8 has neither a table nor an order.
type encoding struct {
	name, alias string
	table       *charmap.Charmap
	order       binary.ByteOrder
}

func encodings() []encoding {
	return []encoding{
		{name: "UTF8", alias: "UNICODE"},
		{name: "SQL_ASCII", alias: "ASCII"},
		{name: "UTF16LE", alias: "UTF16", order: binary.LittleEndian},
		{name: "UTF16BE", order: binary.BigEndian},
		{name: "LATIN1", alias: "ISO88591", table: charmap.ISO8859_1},
		{name: "LATIN2", alias: "ISO88592", table: charmap.ISO8859_2},
		{name: "LATIN9", alias: "ISO885915", table: charmap.ISO8859_15},
		{name: "WIN1250", alias: "WINDOWS1250", table: charmap.Windows1250},
		{name: "WIN1251", alias: "WINDOWS1251", table: charmap.Windows1251},
		{name: "WIN1252", alias: "WINDOWS1252", table: charmap.Windows1252},
	}
}

func findEncoding(name string) (*encoding, error) {
	var names []string
	key := strings.Replace(fold(name), "cp", "win", 1)
	for _, e := range encodings() {
		if key != "" && (key == fold(e.name) || key == fold(e.alias)) {
			return &e, nil
		}
		names = append(names, e.name)
	}
	return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(names, ", "))
}

// detectEncoding goes by a byte order mark, then by the option, then by the
// zero bytes that UTF-16 puts in ASCII. It returns nil for UTF-8.
func detectEncoding(start []byte, given *encoding) transcode.Decoder {
	is := func(prefix string) bool { return strings.HasPrefix(string(start), prefix) }
	switch zero := slices.Index(start[:min(len(start), 2)], 0); {
	case is(byteOrderMark):
	case is("\xff\xfe"), given == nil && zero == 1:
		return transcode.UTF16(binary.LittleEndian)
	case is("\xfe\xff"), given == nil && zero == 0:
		return transcode.UTF16(binary.BigEndian)
	case given == nil:
	case given.order != nil:
		return transcode.UTF16(given.order)
	case given.table != nil:
		return transcode.Charmap(given.name, given.table)
	}
	return nil
}
