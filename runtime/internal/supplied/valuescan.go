package supplied

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	batchRows = 1024
	// patience is how long rows wait in a batch for the iterator to fill it.
	patience = 2 * time.Millisecond
)

// valueScan runs the iterator on a goroutine of its own, so that rows go on
// their way while it waits for more.
type valueScan struct {
	source  valueSource
	request *table.Request
	picks   []int // the column for each wanted field

	mutex   sync.Mutex
	filling *heap.Batch

	full, free chan *heap.Batch
	stop, done chan struct{}
	stopOnce   sync.Once
	err        error // set before done is closed
}

func (s *valueScan) Size() int64           { return -1 }
func (s *valueScan) Generic() []table.Name { return nil }

func (s *valueScan) emptyBatch() *heap.Batch {
	select {
	case batch := <-s.free:
		return batch
	default:
		env := &eval.Env{Settings: s.request.Settings}
		env.Encoding, env.EnumLabels, env.StoredRow, env.Objects = eval.UTF8, nil, nil, nil // as Store writes
		return heap.NewBatch(env)
	}
}

// take returns the rows so far, or nil if there are none.
func (s *valueScan) take() (batch *heap.Batch) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.filling.Len() > 0 {
		batch, s.filling = s.filling, s.emptyBatch()
	}
	return batch
}

func (s *valueScan) produce() {
	defer close(s.done)
	var b Builder
	defer func() {
		if recovered := recover(); recovered != nil {
			place := s.source.declared.Name.String()
			if live := s.source.liveColumns(); b.storing && len(b.columns) < len(live) {
				place += fmt.Sprintf(", row %d, column %q", b.rows, live[len(b.columns)].Name)
			}
			s.err = fmt.Errorf("the values supplied for table %s: %w", place, fault.FromPanic(recovered))
		}
	}()
	s.err = errors.New("the iterator ended its goroutine") // unless it returns
	s.source.each(&b, func() bool {
		var batch *heap.Batch
		if s.add(&b) {
			batch = s.take()
		}
		if batch == nil {
			return !isClosed(s.stop)
		}
		select {
		case s.full <- batch:
			return true
		case <-s.stop:
			return false
		}
	})
	s.err = nil
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// add moves a row's wanted columns to the batch, and reports whether that is full.
func (s *valueScan) add(b *Builder) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, at := range s.picks {
		switch column, wanted := b.columns[at], &s.request.Table.Columns[s.request.Wanted[i]]; {
		case !column.null:
			s.filling.Append(b.data[column.start:column.end])
		case wanted.NotNull && !wanted.Generated:
			fault.Check(wanted.NullViolation(s.request.Table.Name))
		default:
			s.filling.AppendNull()
		}
	}
	s.filling.EndRow()
	b.data, b.columns = b.data[:0], b.columns[:0]
	return s.filling.Len() >= batchRows || s.filling.Size() >= s.request.BufferSize/2
}

func (s *valueScan) Work(ctx context.Context, deformers *table.Deformers) (rows int64, err error) {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	for last := false; !last && err == nil; timer.Reset(patience) {
		var batch *heap.Batch
		select {
		case batch = <-s.full:
		case <-timer.C:
			batch = s.take()
		case <-s.done:
			batch, last, err = s.take(), true, s.err
		case <-ctx.Done():
		}
		err = cmp.Or(err, ctx.Err())
		if batch != nil && err == nil {
			rows += int64(batch.Len())
			err = s.deliver(batch, deformers)
		}
	}
	return rows, err
}

func (s *valueScan) deliver(batch *heap.Batch, deformers *table.Deformers) error {
	err := fault.Catch(func() {
		deformers.Datums(batch.Rows())
		if deformers.Flush != nil {
			deformers.Flush()
		}
	})
	batch.Reset()
	select {
	case s.free <- batch:
	default:
	}
	return err
}

// Close waits for the iterator, which is told to stop at its next row.
func (s *valueScan) Close() error {
	s.stopOnce.Do(func() { close(s.stop) })
	<-s.done
	return nil
}
