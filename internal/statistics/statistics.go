// Package statistics is what a source tells the planner about the values of its
// columns. They travel in comments of the DDL, and affect speed only.
package statistics

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Directive is the first word of the comment that carries a Column.
const Directive = "specialize:column"

// MaxValues bounds the common values of a column, and the buckets of its histogram.
const MaxValues = 100

// Column describes a column over its table and that table's descendants. Values are in their type's input syntax.
type Column struct {
	Name string `json:"name"`
	// Distinct counts the values other than NULL. It is zero if that is not known.
	Distinct  float64 `json:"distinct,omitempty"`
	NullShare float64 `json:"nulls,omitempty"`
	Width     float64 `json:"width,omitempty"` // the mean, in bytes
	// Correlation is 1 if the rows are stored in the column's order, and -1 if in the reverse.
	Correlation float64 `json:"correlation,omitempty"`

	// Common are the most common values, and Shares the share of all rows that has each.
	Common []string  `json:"common,omitempty"`
	Shares []float64 `json:"shares,omitempty"`
	// Bounds part the other values into buckets of equal size.
	Bounds []string `json:"bounds,omitempty"`
}

// Detail is how much a source is to say.
type Detail uint8

// The levels of detail.
const (
	None   Detail = iota
	Shapes        // for a schema that may be published, and so without anyone's values
	Values        // for the tables of one statement
)

// Wanted returns the detail for the schema that is being read.
func Wanted(ctx context.Context) Detail {
	switch statement := focus.Of(ctx); {
	case statement == nil:
		return Shapes
	case statement.Planning:
		return Values
	}
	return None
}

// Offer ends the DDL of a source that has been asked for no statistics, but may have some.
const Offer = "-- specialize:statistics on request\n"

// Offer returns what such a source adds to its DDL.
func (d Detail) Offer() string {
	if d == None {
		return Offer
	}
	return ""
}

// HasValues reports whether the planner has a use for values of a type.
func HasValues(t sqltype.Type) bool {
	return IsNumber(t) || isDate(t) || t.Is(sqltype.Bool, sqltype.Enum, sqltype.Text, sqltype.Varchar, sqltype.Bpchar, sqltype.UUID)
}

// IsNumber reports whether values of a type are written as numbers.
func IsNumber(t sqltype.Type) bool {
	return t.IsInteger() || t.Is(sqltype.Numeric, sqltype.Float4, sqltype.Float8)
}

func isDate(t sqltype.Type) bool { return t.Is(sqltype.Date, sqltype.Timestamp, sqltype.TimestampTZ) }

// CountDistinct turns PostgreSQL's n_distinct, which if negative is a share of the rows, into a count.
func CountDistinct(nDistinct, rows float64) float64 {
	if nDistinct < 0 {
		return math.Round(-nDistinct * max(rows, 0))
	}
	return nDistinct
}

// Comment returns the line, indented within CREATE TABLE, that describes a column of a type.
// It is empty if c is nil or makes no sense.
func (c *Column) Comment(t sqltype.Type, detail Detail) string {
	if c == nil || detail == None || c.check() != nil {
		return ""
	}
	told := c.shape(t)
	if detail == Values && HasValues(t) {
		told = c.abridged()
	}
	text, err := json.Marshal(told) // which leaves no line break in a string
	if err != nil {
		return ""
	}
	return "\n    -- " + Directive + " " + string(text)
}

func (c *Column) abridged() Column {
	short := *c
	count := min(len(c.Common), MaxValues)
	short.Common, short.Shares = c.Common[:count], c.Shares[:count]
	if buckets := len(c.Bounds) - 1; buckets > MaxValues {
		short.Bounds = nil
		for i := range MaxValues + 1 {
			short.Bounds = append(short.Bounds, c.Bounds[i*buckets/MaxValues])
		}
	}
	return short
}

// Parse reads what follows the Directive.
func Parse(text string) (*Column, error) {
	var c Column
	if err := json.Unmarshal([]byte(text), &c); err != nil {
		return nil, err
	}
	return &c, c.check()
}

func (c *Column) check() error {
	isNoShare := func(share float64) bool { return !(share >= 0 && share <= 1) }
	switch {
	case !(c.Distinct >= 0 && c.Width >= 0):
		return errors.New("a count is negative")
	case isNoShare(c.NullShare) || isNoShare(math.Abs(c.Correlation)) || slices.ContainsFunc(c.Shares, isNoShare):
		return errors.New("a share is not between 0 and 1")
	case len(c.Common) != len(c.Shares):
		return errors.New("each common value needs one share")
	}
	return nil
}

// SameSchema reports whether two texts of DDL differ in nothing but estimates.
func SameSchema(a, b string) bool {
	declarations := func(ddl string) []string {
		return slices.DeleteFunc(strings.Split(strings.Replace(ddl, Offer, "", 1), "\n"), func(line string) bool {
			return strings.HasPrefix(line, "    -- "+Directive+" ") || strings.HasPrefix(line, "    -- specialize:rows ")
		})
	}
	return slices.Equal(declarations(a), declarations(b))
}
