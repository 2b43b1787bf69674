package dump

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// sampledBytes is how much of an archive's entry is read, as stored, to estimate the rest.
const sampledBytes = 2 << 20

// takeInventory fills in the context's inventory, if it has one. A table's size is that of its rows as COPY text.
func (s *source) takeInventory(ctx context.Context) error {
	taken := inventory.In(ctx)
	if taken == nil {
		return nil
	}
	taken.Database, taken.Databases = cmp.Or(s.database.Name, s.connected), table.WithoutTemplates(s.databases)
	if taken.Depth < inventory.Figures || !s.hasData {
		return nil
	}
	all, err := s.begin(ctx, &table.Query{})
	if err != nil {
		return err
	}
	if closer, ok := all.(io.Closer); ok {
		defer closer.Close()
	}
	names := map[label]table.Name{}
	for _, name := range s.tables().Stored() {
		names[labelOf(name)] = name
	}
	buffer := make([]byte, 128<<10)
	for i := 0; ; i++ {
		l, err := all.label(readers.Meter{Context: ctx}, i)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		stored := int64(-1) // what lies behind a section of any other dump can only be reached through it
		if _, sequential := all.(*pass); s.listed != nil && !sequential {
			stored = all.size(map[label]table.Name{l: names[l]})
		}
		t := inventory.Table{Name: sqltext.Name{Schema: names[l].Schema, Name: names[l].Table}}
		t.Rows, t.Bytes, err = measureSection(ctx, all, i, stored, buffer)
		if err != nil && (stored < 0 || ctx.Err() != nil) {
			return inTable(table.Name(l), err)
		} else if err != nil {
			t.Problem = s.blame(err).Error()
		}
		taken.Tables = append(taken.Tables, t)
	}
}

// measureSection reads all of a section, or if its stored size is known and large, only the start.
func measureSection(ctx context.Context, all sections, i int, stored int64, buffer []byte) (rows, size inventory.Figure, _ error) {
	sampling, stop := context.WithCancel(ctx)
	defer stop()
	var consumed atomic.Int64
	opened, err := all.open(readers.Meter{Context: sampling, Progress: func(bytes int64) {
		if read := consumed.Add(bytes); sampledBytes <= read && read < stored/2 {
			stop() // which lets through what has been read already
		}
	}}, i)
	if err != nil {
		return rows, size, err
	}
	defer opened.Close()
	var lines, total int64
	for err == nil && ctx.Err() == nil {
		var n int
		n, err = opened.Read(buffer)
		lines, total = lines+int64(bytes.Count(buffer[:n], []byte("\n"))), total+int64(n)
	}
	switch scale := float64(stored) / float64(consumed.Load()); {
	case ctx.Err() != nil:
		return rows, size, ctx.Err()
	case errors.Is(err, io.EOF):
		return inventory.Exactly(lines), inventory.Exactly(total), nil
	case sampling.Err() != nil:
		return inventory.About(float64(max(lines, 1)) * scale), inventory.About(float64(total) * scale), nil
	}
	return rows, size, err
}
