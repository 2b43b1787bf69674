package program

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/columnar"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func (f format) isColumnar() bool { return f == parquetFormat || f == arrowFormat }

func (f *flags) memory() int64 { return cmp.Or(f.settings.Memory, memory.DefaultLimit()) }

// newColumnarOutput makes a file of rows that are first printed as COPY text. That is exact, and
// lets the workers of every query pass on their rows, in order, as they do for the other formats.
func newColumnarOutput(to io.Writer, chosen format, columns []Column, budget int64, warn func(string)) (*Output, error) {
	var typed []columnar.Column
	for _, column := range columns {
		typed = append(typed, columnar.ColumnOf(column.Name, sqltype.Read(new(sqltext.NewCursor(cmp.Or(column.Type, "text"))), sqltype.Named)))
	}
	file, err := columnar.NewFile(formatNames[chosen], to, typed, warn)
	if err != nil {
		return nil, err
	}
	rows := &copyToBatch{batch: file.NewBatch(budget / 4)}
	o := newOutput(rows, copyFormat, columns)
	o.end = func() error {
		if err := rows.batch.Flush(); err != nil {
			return err
		}
		return file.Finish()
	}
	return o, nil
}

// copyToBatch takes whole rows in the copy format.
type copyToBatch struct {
	batch *columnar.Batch
	env   eval.Env
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\b`, "\b", `\t`, "\t", `\n`, "\n", `\v`, "\v", `\f`, "\f", `\r`, "\r")

func (c *copyToBatch) Write(rows []byte) (int, error) {
	err := fault.Catch(func() {
		for row := range strings.Lines(chars.View(rows)) {
			c.add(row[:len(row)-1])
		}
	})
	if _, ok := errors.AsType[*columnar.Misfit](err); ok {
		err = fmt.Errorf("%w: cast the column to text", err)
	}
	return len(rows), err
}

func (c *copyToBatch) add(row string) {
	escaped := strings.Contains(row, `\`)
	for _, vector := range c.batch.Vectors {
		var field string
		switch field, row, _ = strings.Cut(row, "\t"); {
		case field == copyin.NullField:
			vector.Null()
		case escaped && strings.Contains(field, `\`):
			vector.Parse(&c.env, unescaper.Replace(field))
		default:
			vector.Parse(&c.env, field)
		}
	}
	fault.Check(c.batch.EndRows(1))
}
