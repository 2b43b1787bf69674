package dump

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/archive"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

const contentsFile = "toc.dat"

// contents is an archive's table of contents.
type contents struct {
	*catalog
	archive.Header
	entries []*entry // of tables' data
	// lastOffset is that of the last block of any kind that a custom archive has placed.
	lastOffset int64
	blocks     int
}

// entry is a section of an archive.
type entry struct {
	archive.Entry
	label label
	size  int64 // as stored, or -1
}

func readContents(r *archive.Reader, database string) (*contents, error) {
	header, err := r.Header()
	if err != nil {
		return nil, err
	}
	if database != "" {
		if _, err := table.ChooseDatabase(database, []string{header.Database}, nil); err != nil {
			return nil, err
		}
	}
	c := &contents{Header: header}
	c.catalog = &catalog{schema: declared.New(), sawAll: true, listed: map[label]bool{}, textSizes: map[label]int64{}}
	return c, r.Entries(header, c.add)
}

func (c *contents) add(e *archive.Entry) error {
	if e.HasData {
		c.blocks++
		c.lastOffset = max(c.lastOffset, e.Offset)
	}
	r := script.FromText(e.Definition, c.syntax)
	switch e.Kind {
	case "TABLE DATA":
		return c.addData(e, r)
	case "BLOB METADATA": // a list of OIDs, not SQL
		return nil
	}
	if c.Unqualified() {
		path, err := r.Decode(e.Schema)
		if err != nil {
			return fmt.Errorf("entry %d: %w", e.ID, err)
		}
		c.schema.SetPath(path)
	}
	for {
		statement, err := r.Next()
		if errors.Is(err, io.EOF) {
			return c.setOwner(e, r)
		}
		if err == nil {
			err = cmp.Or(setSyntax(&c.syntax, statement), c.schema.Add(statement))
		}
		if err != nil {
			return fmt.Errorf("entry %d: %w", e.ID, err)
		}
		if database, ok := declared.ReadDatabase(statement); ok {
			c.database = database
		}
	}
}

func (c *contents) setOwner(e *archive.Entry, r *script.Reader) error {
	if e.Kind != "TABLE" && e.Kind != "VIEW" {
		return nil
	}
	name, err := nameOf(e, r)
	c.schema.SetOwner(name, e.Owner)
	return err
}

func nameOf(e *archive.Entry, r *script.Reader) (table.Name, error) {
	schemaName, schemaErr := r.Decode(e.Schema)
	tableName, tableErr := r.Decode(e.Name)
	if err := cmp.Or(schemaErr, tableErr); err != nil {
		return table.Name{}, fmt.Errorf("entry %d: %w", e.ID, err)
	}
	return table.Name{Schema: schemaName, Table: tableName}, nil
}

func (c *contents) addData(e *archive.Entry, r *script.Reader) error {
	if !e.HasData {
		return nil
	}
	name, err := nameOf(e, r)
	if err != nil {
		return err
	}
	l := labelOf(name)
	if c.listed[l] {
		return errTwice(l)
	}
	c.listed[l], c.hasData = true, true
	c.entries = append(c.entries, &entry{*e, l, -1})
	return nil
}

// setSize notes the stored size of an entry.
func (c *contents) setSize(e *entry, size int64, method decompress.Method) {
	const usualRatio = 3
	e.size = size
	if method != decompress.None {
		size *= usualRatio
	}
	c.textSizes[e.label] = size
}

func (c *contents) label(_ readers.Meter, i int) (label, error) {
	if i >= len(c.entries) {
		return label{}, io.EOF
	}
	return c.entries[i].label, nil
}

func (c *contents) size(wanted map[label]table.Name) (total int64) {
	for _, e := range c.entries {
		if _, ok := wanted[e.label]; ok {
			if e.size < 0 {
				return -1
			}
			total += e.size
		}
	}
	return total
}

// read opens an entry's stored bytes.
func (c *contents) read(e *entry, stored io.Reader, method decompress.Method) (*section, error) {
	if e.Copy != "" && !script.IsCopy(e.Copy, c.syntax) {
		return nil, fmt.Errorf("the archive is damaged: entry %d has %.60q in place of a COPY statement", e.ID, e.Copy)
	}
	content, err := decompress.NewReader(method, stored)
	if err != nil {
		return nil, err
	}
	if method != decompress.None && (e.size < 0 || e.size > smallFile) {
		content = decompress.Ahead(content)
	}
	text := io.MultiReader(strings.NewReader(e.Copy), content)
	rows, err := script.NewReader(text, -int64(len(e.Copy)), c.syntax).OnlyRows()
	if err != nil {
		return nil, errors.Join(err, content.Close())
	}
	return &section{Rows: rows, closers: []io.Closer{content}}, nil
}

// errMissing says that an archive ends before an entry's data.
func errMissing(e *entry) error {
	return fmt.Errorf("%w: the data of table %s is missing", script.ErrCutShort, e.label)
}
