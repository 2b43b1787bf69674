package union

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// scan gives each worker a shard of its own while there are any, and then has it help with another's.
// So no more shards are being read than there are workers.
type scan struct {
	snapshot *snapshot
	request  table.Request

	mutex   sync.Mutex
	waiting []*member
	active  []*reading // those that may have morsels left
	generic []table.Name
}

// reading is the scan of one shard.
type reading struct {
	member  *member
	workers int
	start   sync.Once
	visit   *visit
	scan    table.Scan
	err     error
}

func newScan(s *snapshot, request table.Request) *scan {
	return &scan{snapshot: s, request: request, waiting: s.members}
}

// oneAtATime lets the workers that open shards share a request's functions.
func oneAtATime(request table.Request) table.Request {
	var mutex sync.Mutex
	choose, keys := request.Choose, request.Keys
	request.Choose = func(root *table.Relation, encoding eval.Encoding) ([]*table.Relation, error) {
		mutex.Lock()
		defer mutex.Unlock()
		return choose(root, encoding)
	}
	if keys != nil {
		request.Keys = func(column, typeName string, most int) ([]table.KeyRange, bool) {
			mutex.Lock()
			defer mutex.Unlock()
			return keys(column, typeName, most)
		}
	}
	return request
}

// guard returns a panic as an error, for work that other goroutines wait on.
func guard(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fault.FromPanic(r)
		}
	}()
	return work()
}

func (*scan) Size() int64 { return -1 }

func (s *scan) Generic() []table.Name {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.generic
}

// Close has nothing to do, since the last worker to leave a shard closes it.
func (*scan) Close() error { return nil }

func (s *scan) Work(ctx context.Context, deformers *table.Deformers) (total int64, _ error) {
	for r := s.join(); r != nil; r = s.join() {
		rows, err := s.read(ctx, r, deformers)
		if total += rows; err != nil {
			return total, err
		}
	}
	return total, nil
}

// join returns the shard that a worker is to read next, or nil.
func (s *scan) join() (r *reading) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case len(s.waiting) > 0:
		r = &reading{member: s.waiting[0]}
		s.waiting, s.active = s.waiting[1:], append(s.active, r)
	case len(s.active) > 0:
		r = slices.MinFunc(s.active, func(a, b *reading) int { return a.workers - b.workers })
	default:
		return nil
	}
	r.workers++
	return r
}

func (s *scan) read(ctx context.Context, r *reading, deformers *table.Deformers) (rows int64, err error) {
	defer func() {
		if closeErr := s.leave(r); err == nil {
			err = closeErr
		}
	}()
	r.start.Do(func() { r.err = guard(func() error { return s.open(ctx, r) }) })
	if r.err != nil {
		return 0, r.err
	}
	return r.scan.Work(ctx, deformers)
}

func (s *scan) open(ctx context.Context, r *reading) (err error) {
	if r.visit, err = s.snapshot.reach(ctx, r.member, s.request.Table.Name); err != nil {
		return err
	}
	if r.scan, err = r.visit.open(ctx, s.request); err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, name := range r.scan.Generic() {
		if !slices.Contains(s.generic, name) {
			s.generic = append(s.generic, name)
		}
	}
	return nil
}

// leave is called by a worker that has found no morsel left, or has failed.
func (s *scan) leave(r *reading) (err error) {
	s.mutex.Lock()
	s.active = slices.DeleteFunc(s.active, func(other *reading) bool { return other == r })
	r.workers--
	last := r.workers == 0
	s.mutex.Unlock()
	if last && r.scan != nil {
		err = r.scan.Close()
	}
	if last && r.visit != nil && r.visit != r.member.held {
		err = errors.Join(err, r.visit.close())
	}
	return err
}
