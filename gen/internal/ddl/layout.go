package ddl

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/statistics"
)

// readComments applies what a source says in the comments of a CREATE TABLE.
func (b *builder) readComments(table *catalog.Table) error {
	for token := range sqltext.Tokens(b.statement.Text) {
		words := strings.Fields(strings.TrimPrefix(token.Text, "--"))
		if token.Kind != sqltext.Comment || len(words) == 0 {
			continue
		}
		var err error
		switch words[0] {
		case "specialize:layout":
			b.tables[table].abridged = true
			err = b.setLayout(table, words[1:])
		case "specialize:rows":
			table.Rows, err = parseRows(strings.Join(words[1:], " "))
		case statistics.Directive:
			_, text, _ := strings.Cut(token.Text, statistics.Directive)
			err = setStatistics(table, text)
		}
		if err != nil {
			return b.errorAt(int32(token.Start), "%s: %v; the comment is optional, so correct or remove it", words[0], err)
		}
	}
	return nil
}

func parseRows(text string) (float64, error) {
	rows, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(rows) || math.IsInf(rows, 0) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return max(rows, 0), nil
}

// setStatistics ignores those of a column that has since been taken out of the statement.
func setStatistics(table *catalog.Table, text string) error {
	measured, err := statistics.Parse(text)
	if err != nil {
		return err
	}
	if column := table.Column(measured.Name); column != nil {
		column.Statistics = measured
	}
	return nil
}

// setLayout puts the dropped columns among the declared ones, and gives the
// true storage to columns whose type is not known, or is aclitem, which grew in version 16.
func (b *builder) setLayout(table *catalog.Table, attributes []string) error {
	var physical []*catalog.Column
	declared := table.Columns
	for _, attribute := range attributes {
		text, dropped := strings.CutPrefix(attribute, "dropped:")
		storage, err := parseStorage(text)
		switch {
		case err != nil:
			return err
		case dropped:
			column := &catalog.Column{Dropped: true, Storage: storage}
			physical, b.columns[column] = append(physical, column), &columnState{}
			continue
		case len(declared) == 0:
			return errors.New("it has more columns than the table")
		case declared[0].Type.Kind != sqltype.Opaque && declared[0].Type.Kind != sqltype.ACLItem && declared[0].Storage != storage:
			return fmt.Errorf("%s does not fit column %q of type %s", attribute, declared[0].Name, declared[0].Type)
		}
		declared[0].Storage = storage
		physical, declared = append(physical, declared[0]), declared[1:]
	}
	if len(declared) > 0 {
		return fmt.Errorf("it has nothing for column %q", declared[0].Name)
	}
	table.Columns = physical
	return nil
}

func parseStorage(text string) (sqltype.Storage, error) {
	lengthText, alignText, _ := strings.Cut(text, ":")
	length, _ := strconv.Atoi(lengthText)
	align, _ := strconv.Atoi(alignText)
	valid := length > 0 && length <= math.MaxInt16
	if lengthText == "var" {
		length, valid = sqltype.Varlena, true
	}
	if !valid || !slices.Contains([]int{1, 2, 4, 8}, align) {
		return sqltype.Storage{}, fmt.Errorf("%q is not a length and an alignment", text)
	}
	return sqltype.Storage{Length: length, Align: align}, nil
}
