package blocks

import (
	"context"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// ScanPast is Scan, except that it tells damaged of each page that fails, and goes on until ctx is done.
func (s *Scanner) ScanPast(ctx context.Context, relation Relation, first, count uint32, visit func(*heap.Page), damaged func(error)) (tuples int64) {
	for end := first + count; first < end && ctx.Err() == nil; {
		visible, err := s.Scan(relation, first, min(count, end-first), visit)
		tuples += visible
		switch _, bare := err.(*fault.Error); { //nolint:errorlint // one that is wrapped has its place
		case err == nil:
			first += count
			continue
		case !s.fetched && count > 1:
			count = 1 // to find which blocks cannot be had
			continue
		case bare:
			err = relation.At(s.reached, err)
		}
		damaged(err)
		first = s.reached + 1
	}
	return tuples
}
