package dump

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/outline"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// The comments that give a plain dump its structure.
const (
	dumpHeading    = script.Heading
	clusterHeading = "-- PostgreSQL database cluster dump"
	trailerSuffix  = script.TrailerSuffix
	dataHeading    = "-- Data for Name: "
	byteOrderMark  = "\xef\xbb\xbf"
)

func hasHeading(head []byte) bool {
	for line := range bytes.Lines(bytes.TrimPrefix(head, []byte(byteOrderMark))) {
		if text := string(bytes.TrimRight(line, "\r\n")); text == dumpHeading || text == clusterHeading {
			return true
		}
	}
	return false
}

// walker goes through a plain dump from section to section.
type walker struct {
	*script.Reader
	walkState
	// onStatement receives the chosen database's statements.
	onStatement func(string) error
	// onGlobal, if set, receives those that come before any database is chosen.
	onGlobal func(string)
	// staysInside ends the walk with the chosen database, in a file known to be whole.
	staysInside bool
	shortcuts   outline.Shortcuts // or nil

	rows    io.Reader      // of the current section, once it has been opened
	arrived bool           // the walker has reached a section, or the end, that next has yet to return
	err     error          // of that arrival
	seen    map[label]bool // by next
}

// walkState is all that it takes to go on from an offset, with a Syntax.
type walkState struct {
	databases
	chosenSyntax script.Syntax
	unclosed     int  // headings that await their trailers
	closed       bool // a trailer has gone by
	current      label
	// A dump has COPY for every table or for none, so having both of these shows damage.
	copies bool
	bare   label // a section without any statement
}

// startWalk reads a script's schema: up to its first data, or all of it if whole.
func startWalk(stream io.Reader, shortcuts outline.Shortcuts, syntax script.Syntax, database string, whole bool) (*catalog, *walker, error) {
	c := &catalog{schema: declared.New(), sawAll: whole}
	w := &walker{Reader: newScriptReader(stream, syntax), shortcuts: shortcuts, seen: map[label]bool{}}
	w.wanted, w.inside = database, true
	w.onChoice = func() {
		roles := c.schema.WithRoles()
		c.schema = declared.New()
		c.schema.Context = roles
	}
	w.onGlobal = func(statement string) { c.schema.Follow(statement) }
	w.onStatement = func(statement string) error { return c.schema.Add(statement) }
	w.arrive()
	if w.err != nil && !errors.Is(w.err, io.EOF) {
		return nil, nil, w.err
	}
	c.hasData, c.syntax, c.database = w.err == nil, w.chosenSyntax, w.created[w.chosen]
	c.connected = w.chosen
	c.guessed, w.onChoice = w.cluster && database == "", nil
	if !w.cluster && len(w.names) == 0 {
		c.unchecked = database
	}
	if whole {
		return c, w, w.measure(c)
	}
	w.onStatement = func(statement string) error {
		c.schema.Follow(statement)
		return refuseLateChildren(statement)
	}
	return c, w, nil
}

func refuseLateChildren(statement string) error {
	if declared.AddsChild(statement) {
		return errors.New("a table gains a partition or an inheritor after the data has begun: put the schema first")
	}
	return nil
}

// measure walks to the end, and notes the size of each section.
func (w *walker) measure(c *catalog) error {
	c.textSizes = map[label]int64{}
	for l, err := w.next(); !errors.Is(err, io.EOF); l, err = w.next() {
		if err != nil {
			return err
		}
		size, err := w.skipRows()
		if err != nil {
			return inTable(table.Name(l), err)
		}
		c.textSizes[l] = size
	}
	c.databases = w.names
	return nil
}

func (w *walker) next() (label, error) {
	if !w.arrived {
		if _, err := w.skipRows(); err != nil {
			return label{}, inTable(table.Name(w.current), err)
		}
	}
	if w.err == nil && w.seen[w.current] {
		w.err = w.here(errTwice(w.current))
	}
	w.arrived, w.rows, w.seen[w.current] = w.err != nil, nil, true
	return w.current, w.err
}

// here adds the walker's place to an error about what it has just read.
func (w *walker) here(err error) error { return fmt.Errorf("before offset %d: %w", w.Offset(), err) }

// open returns rows whose end is the next section's start. What stands between
// shows whether they were all there.
func (w *walker) open() (*section, error) {
	rows, err := w.notedRows()
	if err != nil {
		return nil, err
	}
	return w.enter(rows)
}

func (w *walker) enter(rows script.Rows) (*section, error) {
	if rows.Style == script.NoStatement {
		w.bare = w.current
	}
	w.copies = w.copies || rows.Style == script.Copy
	if w.copies && w.bare != (label{}) {
		return nil, w.here(fmt.Errorf("the dump is damaged: table %s has lost its COPY statement and its rows", w.bare))
	}
	rows.Reader = readers.Then(rows.Reader, func() error {
		w.arrive()
		if errors.Is(w.err, io.EOF) {
			return nil
		}
		return w.err
	})
	w.rows = rows
	return &section{Rows: rows}, nil
}

func (w *walker) skipRows() (size int64, err error) {
	if w.rows == nil {
		var rows script.Rows
		if rows, size, err = w.unwantedRows(); err == nil {
			_, err = w.enter(rows)
		}
		if err != nil {
			return 0, err
		}
	}
	read, err := discard(w.rows)
	return size + read, err
}

// discard reads in pieces large enough to keep a skip near the speed of memory.
func discard(rows io.Reader) (int64, error) {
	const first, rest = 16 << 10, 128 << 10
	size, err := io.CopyN(io.Discard, rows, first)
	if errors.Is(err, io.EOF) {
		return size, nil
	} else if err != nil {
		return 0, err
	}
	more, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, rows, make([]byte, rest))
	return size + more, err
}

// arrive reads on to the chosen database's next section, or to the end.
func (w *walker) arrive() {
	w.arrived = true
	for found := false; !found && w.err == nil; {
		text, err := w.statement()
		switch {
		case errors.Is(err, io.EOF):
			w.err = w.end()
		case err != nil:
			w.err = err
		default:
			found, err = w.follow(text)
			if err != nil {
				w.err = w.here(err)
			}
		}
	}
}

// statement is Next, but says what is wrong with text that is no statement.
func (w *walker) statement() (text string, err error) {
	line, stray := w.Stray()
	offset := w.Offset()
	if !stray {
		text, err = w.Next()
	}
	switch {
	case w.unclosed == 0 && w.closed && (stray || errors.Is(err, script.ErrCutShort)):
		return "", fmt.Errorf("offset %d: there is text after the dump's last line, such as another program's output: remove it, from %q on", offset, line)
	case stray:
		return "", fmt.Errorf("offset %d: %w", offset, script.NotSQL(line))
	}
	return text, err
}

func (w *walker) end() error {
	if w.unclosed > 0 {
		return fmt.Errorf("%w: it ends at offset %d, without pg_dump's closing comment", script.ErrCutShort, w.Offset())
	}
	return cmp.Or(w.check(), io.EOF)
}

// follow reports whether text is the heading of a section of the chosen database.
func (w *walker) follow(text string) (found bool, err error) {
	switch {
	case text == dumpHeading:
		w.unclosed++
	case text == clusterHeading:
		w.unclosed++
		w.cluster, w.inside = true, false
	case text == dumpHeading+trailerSuffix, text == clusterHeading+trailerSuffix:
		w.unclosed--
		w.closed, w.copies, w.bare = true, false, label{}
		if w.cluster {
			w.leave()
		}
	case strings.HasPrefix(text, dataHeading):
		return w.followHeading(text)
	case strings.HasPrefix(text, `\connect `):
		w.connect(text)
		if !w.inside {
			w.leave()
		}
	case strings.HasPrefix(text, "--"), strings.HasPrefix(text, `\`):
	default:
		return false, w.followStatement(text)
	}
	return false, nil
}

// leave notes that what comes next is about no database, or another one.
func (w *walker) leave() {
	w.inside = false
	if w.staysInside {
		w.err = io.EOF
	}
}

// heading is the comment that pg_dump puts before each thing.
type heading struct{ name, kind, schema string }

func readHeading(text, prefix string) (h heading, ok bool) {
	rest, ok := strings.CutPrefix(text, prefix)
	i := strings.LastIndex(rest, "; Type: ")
	if !ok || i < 0 {
		return h, false
	}
	h.name = rest[:i]
	h.kind, h.schema, ok = strings.Cut(rest[i+len("; Type: "):], "; Schema: ")
	if i := strings.LastIndex(h.schema, "; Owner: "); i >= 0 {
		h.schema = h.schema[:i]
	}
	return h, ok
}

func (w *walker) followHeading(text string) (found bool, err error) {
	h, ok := readHeading(text, dataHeading)
	if !ok || h.kind != "TABLE DATA" {
		return false, nil
	}
	if w.inside {
		w.current = label{h.schema, h.name}
		return true, nil
	}
	rows, _, err := w.unwantedRows()
	if err == nil {
		_, err = discard(rows)
	}
	return false, err
}

func (w *walker) followStatement(statement string) error {
	if database, ok := declared.ReadDatabase(statement); ok && w.onChoice != nil {
		w.create(database)
	}
	err := setSyntax(&w.Syntax, statement)
	switch {
	case !w.inside:
		if w.chosen == "" && w.onGlobal != nil {
			w.onGlobal(statement)
		}
		w.Encoding = eval.SQLASCII // no other database's text is used, or can fail to convert
		return nil
	case err != nil:
		return err
	case w.onChoice != nil:
		w.chosenSyntax = w.Syntax
	case w.Syntax != w.chosenSyntax:
		return errors.New("the encoding or the quoting changes after the data has begun")
	}
	err = refuseChanges(statement)
	if err != nil && w.onChoice != nil && !w.cluster {
		return &notADump{}
	}
	return cmp.Or(err, w.onStatement(statement))
}

// refuseChanges stops at what a person added to a dump to change its rows,
// since the answer would not be that of the restored database.
func refuseChanges(statement string) error {
	const enough = 64
	t := sqltext.NewCursor(statement[:min(len(statement), enough)])
	switch verb := t.Take(); {
	case verb.Is("update") && t.Accept("pg_catalog ."):
	case verb.Is("copy", "insert", "update", "delete", "merge", "truncate"):
		return fmt.Errorf("this %s statement is not where pg_dump writes one, and nothing in a dump is executed",
			strings.ToUpper(verb.Text))
	}
	return nil
}
