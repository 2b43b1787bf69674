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
	size     int64

	mutex   sync.Mutex
	waiting []*reading
	active  []*reading // those that may have morsels left
	generic []table.Name
}

// reading is the scan of one shard.
type reading struct {
	member  *member
	workers int
	start   sync.Once
	scan    table.Scan
	err     error
}

// newScan starts on the shards that are open, which tells the size of a small union.
func newScan(ctx context.Context, s *snapshot, request table.Request) (table.Scan, error) {
	sc := &scan{snapshot: s, request: request}
	for _, m := range s.members {
		r := &reading{member: m}
		sc.waiting = append(sc.waiting, r)
		if m.held == nil {
			sc.size = -1
			continue
		}
		if err := sc.open(ctx, r); err != nil {
			return nil, errors.Join(err, sc.Close())
		} else if size := r.scan.Size(); size < 0 || sc.size < 0 {
			sc.size = -1
		} else {
			sc.size += size
		}
	}
	return sc, nil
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

func (s *scan) Size() int64 { return s.size }

func (s *scan) Generic() []table.Name {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.generic
}

// Close is for the shards that no worker came to. The last to leave one closes it.
func (s *scan) Close() (err error) {
	for _, r := range s.waiting {
		if r.scan != nil {
			err = errors.Join(err, r.scan.Close())
		}
	}
	s.waiting = nil
	return err
}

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
		r = s.waiting[0]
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
	if err := s.open(ctx, r); err != nil {
		return 0, err
	}
	return r.scan.Work(ctx, deformers)
}

// open starts a shard's scan, or waits for the worker that is doing so.
func (s *scan) open(ctx context.Context, r *reading) error {
	r.start.Do(func() {
		r.err = fault.Guard(func() {
			opened, err := s.snapshot.openScan(ctx, r.member, s.request)
			fault.Check(err)
			r.scan = opened
		})
	})
	return r.err
}

// leave is called by a worker that has found no morsel left, or has failed.
func (s *scan) leave(r *reading) error {
	s.mutex.Lock()
	s.active = slices.DeleteFunc(s.active, func(other *reading) bool { return other == r })
	if r.workers--; r.workers > 0 || r.scan == nil {
		s.mutex.Unlock()
		return nil
	}
	for _, name := range r.scan.Generic() {
		if !slices.Contains(s.generic, name) {
			s.generic = append(s.generic, name)
		}
	}
	s.mutex.Unlock()
	scan := r.scan
	r.scan = nil // which lets go of the shard's catalog
	return scan.Close()
}
