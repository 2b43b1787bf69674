package dump

import (
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// catalog is what a dump says of one database apart from its rows.
type catalog struct {
	schema    *declared.Schema
	syntax    script.Syntax
	database  declared.Database // as much as is known of it
	connected string            // the database that a script connects to, even if it does not create it
	databases []string          // all of a script's, once it has been read to its end
	hasData   bool
	sawAll    bool // statements after the data are in the schema too
	guessed   bool // the database is the first of a cluster that could be the default

	// textSizes has the rough size of each section as text, where that is cheap to know.
	textSizes map[label]int64
	// sampleSizes, if set, can stand in for textSizes.
	sampleSizes func() map[label]int64
	// sampleRows, if set, measures the larger tables.
	sampleRows func(into map[table.Name]*declared.Measured)
	// listed has every section, in formats that list them ahead.
	listed map[label]bool

	unchecked string           // the database that was asked for, if the dump names none
	added     *declared.Schema // from schema files, if any
}

// label is a table's name as a plain dump has it in the heading of its section.
type label table.Name

var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ")

func labelOf(name table.Name) label {
	return label{lineBreaks.Replace(name.Schema), lineBreaks.Replace(name.Table)}
}

func (l label) String() string { return table.Name(l).String() }

func errTwice(l label) error { return fmt.Errorf("the dump has data for table %s twice", l) }

func (c *catalog) dataOnly() bool { return c.hasData && c.schema.Empty() }

// render returns the DDL, with estimates where there are any.
func (c *catalog) render(detail statistics.Detail) string {
	sizes := c.textSizes
	if sizes == nil && c.sampleSizes != nil {
		sizes = c.sampleSizes()
	}
	var measured map[table.Name]*declared.Measured
	if detail != statistics.None {
		measured = c.schema.Restored()
	}
	if detail == statistics.Values && len(measured) == 0 && c.sampleRows != nil {
		c.sampleRows(measured)
	}
	ddl := c.schema.DDL(func(name table.Name) (int64, bool) {
		size, known := sizes[labelOf(name)]
		return size, known
	}, measured, detail)
	if c.sampleRows != nil || c.schema.HasStatistics() {
		ddl += detail.Offer()
	}
	return ddl
}

func (c *catalog) settings() eval.Settings {
	encoding, known := table.EncodingNamed(c.database.Encoding)
	if !known || encoding == eval.SQLASCII || c.syntax.Encoding == eval.SQLASCII {
		encoding = c.syntax.Encoding
	}
	return eval.Settings{Encoding: encoding, Collation: c.database.Collation, SourceZone: c.schema.TimeZone}
}

func (c *catalog) supplement(added *declared.Schema) {
	c.added = added
	c.schema.Supplement(added)
}

// tables returns the schema that declares the tables of the data.
func (c *catalog) tables() *declared.Schema {
	if c.dataOnly() && c.added != nil {
		return c.added
	}
	return c.schema
}

func (c *catalog) lookup(name table.Name) (*table.Relation, error) {
	found := c.tables().Named(name)
	if found == nil && c.dataOnly() {
		return &table.Relation{Name: name}, nil
	}
	relation, err := c.tables().Lookup(name)
	if err != nil || found == nil {
		return relation, err
	}
	if c.database.Encoding != eval.UTF8.String() {
		doubtEncoding(relation)
	}
	return relation, found.CheckPartitions()
}

// doubtEncoding is for a dump whose own encoding need not be the server's.
func doubtEncoding(relation *table.Relation) {
	if relation.Key == nil {
		return
	}
	key := *relation.Key
	key.EncodingUnknown, relation.Key = key.Strategy == table.ByHash, &key
	for _, child := range relation.Children {
		doubtEncoding(child)
	}
}

// errNoData explains why a table has no section.
func (c *catalog) errNoData(name table.Name) error {
	switch {
	case c.schema.IsForeign(name):
		return fmt.Errorf("%s is a foreign table, and the dump holds no rows for it", name)
	case !c.hasData:
		return fmt.Errorf("the dump has no data for table %s or any other: it is a schema-only dump", name)
	}
	return fmt.Errorf("the dump has no data for table %s: it was left out", name)
}

// setSyntax follows the SET statements that change how the rest is read.
func setSyntax(syntax *script.Syntax, statement string) error {
	if !strings.HasPrefix(statement, "SET ") {
		return nil
	}
	setting, _ := declared.ReadSetting(sqltext.NewCursor(statement))
	return syntax.Set(setting.Name, setting.Value())
}
