package declared

import (
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// restoring starts the statements that pg_dump --statistics writes, from version 18.
const restoring = "SELECT * FROM pg_catalog.pg_restore_"

// Measured is what is known of a table's rows.
type Measured struct {
	Rows    float64
	Columns map[string]*statistics.Column
}

// HasStatistics reports whether the dump carries any.
func (s *Schema) HasStatistics() bool { return s.restorations != nil }

// Restored returns the statistics that the dump carries.
func (s *Schema) Restored() map[table.Name]*Measured {
	tables := map[table.Name]*Measured{}
	for _, statement := range s.restorations {
		arguments := namedArguments(statement)
		name := table.Name{Schema: arguments["schemaname"], Table: arguments["relname"]}
		if tables[name] == nil {
			tables[name] = &Measured{Columns: map[string]*statistics.Column{}}
		}
		t, column := tables[name], arguments["attname"]
		if column == "" {
			t.Rows = number(arguments["reltuples"])
		} else if t.Columns[column] == nil || arguments["inherited"] == "t" {
			t.Columns[column], _ = fault.Try(func() *statistics.Column { return restoredColumn(arguments, t.Rows) })
		}
	}
	return tables
}

// namedArguments reads a call whose literals are names and values in turn.
func namedArguments(call string) map[string]string {
	var literals []string
	for token := range sqltext.Tokens(call) {
		if token.Kind == sqltext.String {
			literals = append(literals, token.Value())
		}
	}
	arguments := map[string]string{}
	for ; len(literals) >= 2; literals = literals[2:] {
		arguments[literals[0]] = literals[1]
	}
	return arguments
}

func restoredColumn(arguments map[string]string, rows float64) *statistics.Column {
	c := &statistics.Column{
		Name: arguments["attname"], Distinct: statistics.CountDistinct(number(arguments["n_distinct"]), rows),
		NullShare: number(arguments["null_frac"]), Width: number(arguments["avg_width"]), Correlation: number(arguments["correlation"]),
		Common: elements(arguments["most_common_vals"]), Bounds: elements(arguments["histogram_bounds"]),
	}
	for _, share := range elements(arguments["most_common_freqs"]) {
		c.Shares = append(c.Shares, number(share))
	}
	return c
}

// number is zero for anything else.
func number(text string) float64 {
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

func elements(array string) (texts []string) {
	if array != "" {
		arrayio.Parse(new(eval.Env), array, ',', func(text string, _ bool) { texts = append(texts, strings.Clone(text)) })
	}
	return texts
}
