package dump

import (
	"bytes"
	"errors"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
)

// readTail reads a plain file from its end, to see that it is whole and to add
// the keys and views that follow the data. The walker stands at the first data.
func readTail(f file, w *walker, c *catalog) (intact bool, err error) {
	const least, most = 64 << 10, 64 << 20
	trailer := dumpHeading + trailerSuffix
	if w.cluster {
		trailer = clusterHeading + trailerSuffix
	}
	for size := int64(least); size <= most; size *= 4 {
		start := max(w.Offset(), f.size-size)
		tail, err := f.readAt(start, size)
		if err != nil || !endsWith(tail, trailer) {
			return false, err
		}
		if w.cluster {
			break // the tail is some other database's
		}
		if after, found := afterData(tail); found || start == w.Offset() {
			return addStatements(after, c), nil
		}
	}
	return !c.schema.Unsettled(), nil
}

// endsWith reports whether nothing of substance follows the last trailer.
func endsWith(tail []byte, trailer string) bool {
	i := bytes.LastIndex(tail, []byte("\n"+trailer+"\n"))
	if i < 0 {
		return false
	}
	for line := range bytes.Lines(tail[i:]) {
		if line[0] != '\n' && line[0] != '\\' && !bytes.HasPrefix(line, []byte("--")) {
			return false
		}
	}
	return true
}

// afterData returns what follows the last line that must belong to data, from
// the next heading on.
func afterData(tail []byte) (after []byte, found bool) {
	after = tail
	for _, mark := range []string{"\n\\.\n", "\nINSERT INTO ", "\n\t(", "\nSELECT pg_catalog.lowrite(", "\n" + dataHeading} {
		if i := bytes.LastIndex(after, []byte(mark)); i >= 0 {
			after, found = after[i+1:], true
		}
	}
	return after[max(0, bytes.Index(after, []byte("\n\n--\n-- "))):], found
}

// addStatements adds none unless they all make sense and lead up to the
// trailer. Otherwise the text began inside a literal that only looked like a dump.
func addStatements(text []byte, c *catalog) bool {
	var statements []string
	var closed bool
	for r := script.FromText(text, c.syntax); ; {
		statement, err := r.Next()
		if errors.Is(err, io.EOF) && closed {
			break
		}
		if err != nil || refuseChanges(statement) != nil || declared.AddsChild(statement) {
			return false
		}
		closed = closed || statement == dumpHeading+trailerSuffix
		statements = append(statements, statement)
	}
	unqualified := c.schema.Unqualified()
	for _, statement := range statements {
		// The search path was last set somewhere in the data, but each heading tells it.
		if h, ok := readHeading(statement, "-- Name: "); ok && unqualified {
			c.schema.SetPath(h.schema)
		}
		if c.schema.Add(statement) != nil {
			return false
		}
	}
	return true
}
