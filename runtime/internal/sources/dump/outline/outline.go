// Package outline keeps a table of contents in the cache for a dump file that has none of its own.
//
// An outline says only where runs of rows end, and that the file has once been read to its end. The statements
// are still read from the file, so a dump has the same schema and the same errors with an outline as without.
package outline

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
)

// version must change with the form of contents, or with what makes a dump whole.
const version = "outline 1"

// Run is the statements that hold one table's rows.
type Run struct {
	Start, End int64 // in the text
	Size       int64 // of the rows as COPY text
	Style      script.Style
}

// contents is what is stored.
type contents struct {
	Runs map[int64]knownRun // by their starts
	// Sums is set once a compressed file has been read to its end, and has those of its pieces by number.
	Sums map[int64]uint32
}

type knownRun struct {
	Run
	Seams  uint32                 // in a plain file, a checksum of the text around both ends
	Resume *decompress.Checkpoint // in a gzip file, shortly before the end
}

// Outline is what is known of one file. Several goroutines may use it.
type Outline struct {
	file  io.ReaderAt
	size  int64
	cache *cache.Cache // nil if nothing is kept
	key   string

	mutex sync.Mutex
	known contents
	grown bool
}

// Open finds the outline of a file, as it is read for one database. The identity must change whenever the content
// does. If it is empty, or the cache fails in any way, the outline starts blank.
func Open(file io.ReaderAt, size int64, identity, database string) *Outline {
	o := &Outline{file: file, size: size, known: contents{Runs: map[int64]knownRun{}}}
	if identity == "" {
		return o
	}
	const endSize = 16 << 10
	ends, err := o.checksum(endSize, 0, size)
	if err != nil {
		return o
	}
	if o.cache, err = cache.New(""); err != nil {
		return o
	}
	o.key = cache.Key(version, identity, fmt.Sprint(size, ends), database)
	if entry := o.cache.Get(o.key); entry != nil {
		var stored contents
		if json.NewDecoder(io.NewSectionReader(entry, 0, entry.Size())).Decode(&stored) == nil {
			maps.Copy(o.known.Runs, stored.Runs)
			o.known.Sums = stored.Sums
		}
	}
	return o
}

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// checksum covers the bytes within some distance of some offsets.
func (o *Outline) checksum(distance int64, offsets ...int64) (uint32, error) {
	hash := crc32.New(castagnoli())
	for _, offset := range offsets {
		start := min(max(0, offset-distance), o.size)
		if _, err := io.Copy(hash, io.NewSectionReader(o.file, start, min(offset+distance, o.size)-start)); err != nil {
			return 0, err
		}
	}
	return hash.Sum32(), nil
}

func (o *Outline) find(start int64) (run knownRun, found bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	run, found = o.known.Runs[start]
	return run, found
}

// Close keeps what has been learnt, if it can. Without that the next question only takes longer.
func (o *Outline) Close() error {
	if o.cache == nil {
		return nil
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.grown && o.cache.Lasts() {
		_, _ = o.cache.Replace(o.key, func(w io.Writer) error { return json.NewEncoder(w).Encode(o.known) })
	}
	return o.cache.Close()
}

// Shortcuts let one reader of a script pass over rows.
type Shortcuts interface {
	// Skip returns the run that starts at an offset, and the text from its end on, or else nil.
	// The text that was being read may then no longer be.
	Skip(start int64) (Run, io.Reader)
	// Note is told of each run that has been read through.
	Note(Run)
}
