package copyin

import (
	"errors"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/marks"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A window is the part of a block that is indexed at a time. Its index is
// sized for the worst case, which is a row at every byte.
const minWindow, maxWindow = 512, 8 << 10

// row is a row of the block at hand.
type row struct {
	start uint32 // the index of the break before it, or in binary data its offset
	line  uint32 // counted from the block's first
}

func (b *block) place(r row) place {
	return place{line: b.start.line + int64(r.line), offset: b.start.offset + int64(r.start) - lead}
}

// worker splits blocks and feeds their rows to one goroutine's deformers.
type worker struct {
	deformers *table.Deformers
	buffer    *buffer
	block     block
	rows      int64

	env       eval.Env
	dateOrder eval.DateOrder // the request's
	text      fields.Text
	binary    fields.Binary

	windowSize, batchSize int
	window                window
	breaks                []uint32 // positions of delimiters and line ends
	found                 []row
	spans                 []fields.Span
}

func newWorker(request *table.Request, budget *memory.Budget, deformers *table.Deformers) (*worker, error) {
	w := &worker{deformers: deformers, buffer: &buffer{budget: budget}, dateOrder: request.Settings.DateOrder}
	w.env.Settings = request.Settings
	w.windowSize = min(max(request.BufferSize/64&^(marks.WordSize-1), minWindow), maxWindow)
	w.batchSize = max(w.windowSize/4/max(len(request.Wanted), 1), 1)

	words, spans := w.windowSize/marks.WordSize+1, w.batchSize*len(request.Wanted)
	index := sizeOf[marks.Word](words) + sizeOf[row](w.windowSize) + sizeOf[fields.Span](spans)
	if err := w.buffer.reserve(index); err != nil {
		return nil, err
	}
	w.window.words, w.found, w.spans = make([]marks.Word, words), make([]row, w.windowSize), make([]fields.Span, spans)
	if err := w.fitBreaks(len(request.Table.Columns)); err != nil {
		w.buffer.release()
		return nil, err
	}
	w.buffer.blockSize = min(max(request.BufferSize-w.buffer.held-lead-trail, minBlock), maxBlock)
	return w, nil
}

func sizeOf[T any](count int) int {
	var element T
	return count * int(unsafe.Sizeof(element))
}

// fitBreaks makes room for a window's breaks after those of an unfinished row.
func (w *worker) fitBreaks(width int) error {
	size := maxCarried(width) + w.windowSize + marks.Slack
	if size <= cap(w.breaks) {
		return nil
	}
	if err := w.buffer.reserve(sizeOf[uint32](size - cap(w.breaks))); err != nil {
		return err
	}
	w.breaks = make([]uint32, size)
	return nil
}

// deliver feeds a block's rows to the deformer of its format.
func (w *worker) deliver(b block) error {
	w.block, w.env.DateOrder = b, w.dateOrder
	if b.DateOrder != nil {
		w.env.DateOrder = *b.DateOrder
	}
	split, generated := w.splitLines, w.deformers.Text != nil
	if b.Format == Binary {
		split, generated = w.splitBinary, w.deformers.Binary != nil
	}
	if !generated {
		return b.failAt(b.start, errors.New("the query was not generated for data in this format"))
	}
	if err := w.fitBreaks(len(b.names)); err != nil {
		return err
	}
	if err := split(); err != nil || w.deformers.Flush == nil {
		return err
	}
	return fault.Catch(w.deformers.Flush)
}

// deform runs the deformer on rows, whose fields are in w.spans. If that
// succeeds it returns next, the error of the row that follows them.
func (w *worker) deform(rows []row, next error) error {
	if len(rows) == 0 {
		return next
	}
	cursor, run := &w.text.Cursor, func() { w.deformers.Text(&w.text) }
	if w.block.Format == Binary {
		cursor, run = &w.binary.Cursor, func() { w.deformers.Binary(&w.binary) }
	}
	cursor.Reset(&w.env, w.block.data, w.spans, len(rows), len(w.block.wanted))
	err := fault.Catch(run)
	done := len(rows) - max(cursor.Left(), 0)
	w.rows += int64(done)
	switch {
	case err == nil:
		return next
	case done == 0 || cursor.Left() < 0:
		return err
	}
	return w.blame(cursor, rows[done-1], err)
}

// blame adds a place to an error if one of the row's fields caused it.
func (w *worker) blame(cursor *fields.Cursor, r row, err error) error {
	b := &w.block
	for i := range b.wanted {
		c := &b.wanted[i]
		if c.Type == nil || cursor.Null(i) {
			continue
		}
		again := fault.Catch(func() { c.Type.Validate(&w.env, cursor.Field(i), c.Modifier, b.Format == Binary) })
		if again != nil && again.Error() == err.Error() {
			return b.failField(b.place(r), c, cursor.Field(i), err)
		}
	}
	return err
}
