package archive

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
)

// Magic is how a custom archive, and the toc.dat of the other formats, starts.
const Magic = "PGDMP"

// The minor versions of the format, by what each added.
const (
	oldestVersion     = 12 // written by pg_dump 9.0 to 10.2
	qualifiedNames    = 13 // 11, and the minor releases of 2018
	withAccessMethod  = 14 // 12 to 15
	compressionByName = 15 // 16
	withRelationKind  = 16 // 17 and 18
)

const formatCustom = 1

// Header describes an archive.
type Header struct {
	// Custom says that the data follows the entries, rather than being in files.
	Custom bool
	// Compression is that of a custom archive's blocks.
	Compression decompress.Method
	Database    string
	version     byte
}

// Unqualified reports whether the names in an entry's statements are relative to its schema.
func (h Header) Unqualified() bool { return h.version < qualifiedNames }

// Entry is an entry of the table of contents. Its text is in the dump's encoding.
type Entry struct {
	ID           int
	Kind         string // such as "TABLE" or "TABLE DATA"
	Schema, Name string
	Owner        string
	Definition   []byte
	Copy         string // the statement that the data follows, unless that is INSERTs

	HasData bool
	Offset  int64  // of its block in a custom archive, or 0 if that was written to a pipe
	File    string // of its data in the other formats
}

// Header reads the start of an archive.
func (r *Reader) Header() (Header, error) {
	// The first entry is a SET statement, which the header's few bytes leave within reach.
	const reach = 400
	if start, _ := r.stream.Peek(reach); bytes.Contains(start, []byte("';\r\n")) {
		return Header{}, errors.New("the archive's line ends were changed to CRLF, as by a terminal (docker exec -t, ssh -t) " +
			"or a transfer in text mode: dump it again without one, or with --file")
	}
	for _, c := range []byte(Magic) {
		if r.byte() != c {
			r.damaged("it does not start with %s", Magic)
		}
	}
	major, minor, _ := r.byte(), r.byte(), r.byte()
	if r.err == nil && (major != 1 || minor < oldestVersion || minor > withRelationKind) {
		return Header{}, fmt.Errorf("archive version %d.%d cannot be read: only those of pg_dump 9 to 18 can", major, minor)
	}
	if ints, offsets := r.byte(), r.byte(); ints != intSize || offsets != offsetSize {
		r.damaged("integers take %d bytes and offsets %d", ints, offsets)
	}
	h := Header{version: minor, Custom: r.byte() == formatCustom}
	h.Compression = r.compression(minor)
	for range 7 { // the time of the dump
		r.int()
	}
	h.Database = r.string()
	r.bytes() // the server's version
	r.bytes() // pg_dump's version
	return h, r.err
}

func (r *Reader) compression(version byte) decompress.Method {
	if version < compressionByName {
		if level := r.int(); level == 0 {
			return decompress.None
		}
		return decompress.Zlib
	}
	methods := [...]decompress.Method{decompress.None, decompress.Zlib, decompress.LZ4, decompress.Zstd}
	code := int(r.byte())
	if code >= len(methods) {
		r.damaged("compression method %d is unknown", code)
		return decompress.None
	}
	return methods[code]
}

// Entries reads the table of contents that follows the header.
func (r *Reader) Entries(h Header, visit func(*Entry) error) error {
	count := r.int()
	if count < 0 {
		r.damaged("it has %d entries", count)
	}
	for ; count > 0 && r.err == nil; count-- {
		if entry := r.entry(h); r.err == nil {
			r.err = visit(entry)
		}
	}
	return r.err
}

func (r *Reader) entry(h Header) *Entry {
	e := &Entry{ID: r.int()}
	r.int()   // whether it has a function that dumps data
	r.bytes() // the OID of its catalog
	r.bytes() // its own OID
	e.Name, e.Kind = r.string(), r.string()
	r.int() // the section
	e.Definition = r.bytes()
	r.bytes() // the statement that drops it
	e.Copy, e.Schema = r.string(), r.string()
	r.bytes() // the tablespace
	if h.version >= withAccessMethod {
		r.bytes()
	}
	if h.version >= withRelationKind {
		r.int()
	}
	e.Owner = r.string()
	r.bytes() // whether it has OIDs
	for dependency := r.bytes(); dependency != nil; {
		dependency = r.bytes()
	}
	if h.Custom {
		r.blockPlace(e)
	} else {
		e.File = r.string()
		e.HasData = e.File != ""
	}
	return e
}

func (r *Reader) blockPlace(e *Entry) {
	const unknown, known, noData = 1, 2, 3
	state, offset := r.byte(), int64(r.unsigned(offsetSize))
	switch {
	case state == known && offset > 0:
		e.HasData, e.Offset = true, offset
	case state == unknown:
		e.HasData = true
	case state != noData:
		r.damaged("entry %d has no valid place", e.ID)
	}
}
