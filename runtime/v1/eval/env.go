// Package eval holds what SQL functions need besides their arguments.
//
// Like everything under runtime/v1, it is for generated code only.
package eval

import (
	"time"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Encoding is a database encoding. Text is always UTF-8 while a query runs,
// except under SQLASCII, where each byte is a character.
type Encoding uint8

// The encodings that code refers to. The other single-byte ones follow them.
const (
	UTF8 Encoding = iota
	SQLASCII
	Latin1
	Win1252
)

// DateOrder says how to read a date such as 01/02/2024.
type DateOrder uint8

// The field orders. UnknownOrder makes a date that needs one an error.
const (
	MDY DateOrder = iota
	DMY
	YMD
	UnknownOrder
)

// Settings are fixed for one run of a query. The zero value is usable and
// means UTC, UTF-8 and the C collation.
type Settings struct {
	Zone      *time.Location // nil is UTC
	Now       time.Time
	Encoding  Encoding
	Collation string // the database's default, as a locale name
	DateOrder DateOrder

	// EnumLabels maps the OIDs that heap files store to labels. Where it is
	// nil, a stored enum is its label's position.
	EnumLabels map[uint32]string
	// StoredRow passes visit the fields of a composite value from a heap file, dropped
	// ones aside. Where it is nil, a stored row is as its codec's Store writes it.
	StoredRow func(env *Env, datum string, visit func(field string, null bool))
	// Objects is set for values from heap files, and only for those.
	Objects Objects

	// MaxValue bounds the size of one computed value. Zero is PostgreSQL's limit.
	MaxValue int

	// Warn, if set, tells the user something once, however often it is called.
	Warn func(message string)

	// SourceZone is the name of the database's own time zone, if its source has it.
	SourceZone string
	// DoubtZone and DoubtCollation are set if that setting may not be the
	// server's. They are to be called whenever a value depends on it.
	DoubtZone, DoubtCollation func()
}

// Objects is what stored values refer to in their database's catalogs.
type Objects interface {
	// ObjectName returns the text that a type such as regclass has for an OID. For aclitem it is a role's bare name.
	ObjectName(typeName string, oid uint32) string
	// MajorVersion is that of the server that stored the values.
	MajorVersion() int
}

// Shard is the value of specialize_shard, and a hash of it.
type Shard struct {
	Name string
	Hash int64
}

// ShardNamed returns the Shard of a name.
func ShardNamed(name string) Shard { return Shard{name, int64(hashing.String(name))} }

// Env is one goroutine's view of a run. Strings made through it are ordinary
// immutable Go strings, carved from shared chunks to avoid an allocation each.
type Env struct {
	Settings
	// Shard is the source of the rows that this goroutine is scanning.
	Shard Shard
	free  [4][]byte // a stack of chunks with room left, so that nested calls reuse theirs
	depth int
}

const (
	chunkSize    = 32 << 10
	minBuffer    = 512
	maxValueSize = 1<<30 - 1
)

// Buffer returns an empty slice to append a new value to; Keep finishes it.
// The slice is the caller's alone until then, so calls may nest.
func (e *Env) Buffer() []byte {
	if e.depth == 0 {
		return make([]byte, 0, chunkSize)
	}
	e.depth--
	return e.free[e.depth]
}

// Keep turns a slice that began as Buffer or Sized into a string.
func (e *Env) Keep(b []byte) string {
	if len(b) > chunkSize {
		e.CheckSize(len(b))
	} else if cap(b) <= chunkSize && cap(b)-len(b) >= minBuffer && e.depth < len(e.free) {
		e.free[e.depth] = b[len(b):]
		e.depth++
	}
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Sized is Buffer for a value known to need size bytes.
func (e *Env) Sized(size int) []byte {
	if size > chunkSize {
		e.CheckSize(size)
		return make([]byte, 0, size)
	}
	if b := e.Buffer(); cap(b) >= size {
		return b
	}
	return make([]byte, 0, chunkSize)
}

// Clone copies a string that points into a buffer about to be reused.
func (e *Env) Clone(s string) string { return e.Keep(append(e.Sized(len(s)), s...)) }

// CheckSize raises an error if a value of this size may not be built.
func (e *Env) CheckSize(size int) {
	if size > maxValueSize {
		panic(fault.Newf(fault.LimitExceeded, "requested length too large"))
	}
	if e.MaxValue > 0 && size > e.MaxValue {
		panic(fault.Newf(fault.LimitExceeded,
			"a single value of %d bytes does not fit in the memory budget: raise --memory", size))
	}
}
