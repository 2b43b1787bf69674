package program

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

const (
	partWorkers   = 3
	rowsPerWorker = 20_000
)

type keyedRow struct{ key, number int64 }

// partRows returns the rows of each worker in turn. Their keys have long runs of ties.
func partRows() (rows []keyedRow) {
	for i := range int64(partWorkers * rowsPerWorker) {
		rows = append(rows, keyedRow{i * i % 31, i})
	}
	return rows
}

func numbersOf(rows []keyedRow) string {
	text := []byte("n\n")
	for _, row := range rows {
		text = append(strconv.AppendInt(text, row.number, 10), '\n')
	}
	return string(text)
}

// printSorted prints the numbers of partRows by key, as CSV. before sees each row first.
func printSorted(t *testing.T, to io.Writer, memory int64, before func(*keyedRow)) error {
	return printWith(t, to, memory, func(r *engine.Run, out *Output) {
		var s engine.Sort[keyedRow]
		s.Start(r, "sort", func(a, b *keyedRow) (int, int) { return cmp.Compare(a.key, b.key), 0 }, func(row *keyedRow, _ int) uint64 { return uint64(row.key) })
		for i, row := range partRows() {
			*engine.New[keyedRow](s.Part(&engine.Worker{ID: i / rowsPerWorker}).Add(engine.SizeOf[keyedRow](0))) = row
		}
		s.Print(r, out, func(w *engine.Worker) func(*keyedRow) {
			part := out.Part(w)
			return func(row *keyedRow) {
				before(row)
				Number(part, w.Env, arith.Int8Type, row.number)
				part.EndRow()
			}
		})
	})
}

func printWith(t *testing.T, to io.Writer, memory int64, body func(*engine.Run, *Output)) error {
	out := newOutput(to, csvFormat, []Column{{Name: "n"}})
	options := []run.Option{run.Workers(partWorkers), run.Memory(memory), run.TempDir(t.TempDir())}
	if err := engine.Execute(t.Context(), source.Tables(), &engine.Needs{Operators: 1, Gathers: 1}, options, out.Flush, func(r *engine.Run) { body(r, out) }); err != nil {
		return err
	}
	if out.rowCount() != partWorkers*rowsPerWorker {
		t.Errorf("counted %d rows", out.rowCount())
	}
	return out.finish()
}

func TestPartsPrintInOrder(t *testing.T) {
	rows := partRows()
	slices.SortStableFunc(rows, func(a, b keyedRow) int { return cmp.Compare(a.key, b.key) })
	for _, memory := range []int64{1 << 20, 8 << 20, 256 << 20} {
		var got strings.Builder
		if err := printSorted(t, &got, memory, func(*keyedRow) {}); err != nil || got.String() != numbersOf(rows) {
			t.Errorf("in %d bytes: the rows differ, or %v", memory, err)
		}
	}
	err := printSorted(t, io.Discard, 8<<20, func(row *keyedRow) {
		if row.key >= 9 {
			fault.Check(fmt.Errorf("row %d", row.number))
		}
	})
	if first := rows[slices.IndexFunc(rows, func(row keyedRow) bool { return row.key >= 9 })]; fmt.Sprint(err) != fmt.Sprint("row ", first.number) {
		t.Errorf("got the error %v, want that of row %d", err, first.number)
	}
	reader, closed := io.Pipe()
	_ = reader.Close()
	if err := printSorted(t, closed, 8<<20, func(*keyedRow) {}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed write gave %v", err)
	}
}

func TestPartsPrintWholeRows(t *testing.T) {
	var got bytes.Buffer
	err := printWith(t, &got, 8<<20, func(r *engine.Run, out *Output) {
		engine.Print(r, "gather", out, func(r *engine.Run) {
			var workers sync.WaitGroup
			for id := range partWorkers {
				workers.Go(func() {
					w := r.NewWorker(id)
					part := out.Part(w)
					for _, row := range partRows()[id*rowsPerWorker:][:rowsPerWorker] {
						Number(part, w.Env, arith.Int8Type, row.number)
						part.EndRow()
						w.Poll()
					}
				})
			}
			workers.Wait()
		})
	})
	sorted := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
	if err != nil || !strings.HasPrefix(got.String(), "n\n") || !slices.Equal(sorted(got.String()), sorted(numbersOf(partRows()))) {
		t.Errorf("the rows differ, or %v", err)
	}
}
