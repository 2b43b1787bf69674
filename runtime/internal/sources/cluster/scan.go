package cluster

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/toast"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// maxMorselSize keeps what was just read in the core's own cache.
const maxMorselSize = 256 << 10

const (
	viewSize = blocks.ViewBlocks * heap.PageSize
	// budgetPerView keeps the workers' views, which are resident memory, to a small part of the budget.
	budgetPerView = 64 * viewSize
	// maxViewers bounds the workers that use views, since each interrupts all the others.
	maxViewers = 8
)

type scan struct {
	catalog      *syscat.Catalog
	query        *table.Query
	settings     eval.Settings
	damaged      func(error)
	targets      []target // those that have blocks
	generic      []table.Name
	size         int64
	morselBlocks int64
	morsels      int64
	hasViews     bool
	claimed      atomic.Int64
}

func (s *snapshot) Open(ctx context.Context, request *table.Request) (table.Scan, error) {
	s.requests = append(s.requests, request)
	sc := &scan{catalog: s.catalog, query: s.query, settings: request.Settings, damaged: request.Damaged}
	sc.settings.Encoding, sc.settings.EnumLabels, sc.settings.StoredRow = s.catalog.Encoding, s.catalog.EnumLabels, s.catalog.StoredRow
	sc.settings.Objects = s.catalog.Objects
	err := fault.Catch(func() {
		for _, relation := range request.Relations {
			s.catalog.Expect(s.find(relation.Name), request.Table.MayBeToasted(request.Wanted))
		}
		for _, relation := range request.Relations {
			fault.Check(ctx.Err())
			if class := s.find(relation.Name); class.Kind != syscat.PartitionedTable {
				t := s.newTarget(class, request)
				s.chooseBlocks(ctx, &t, class, request)
				t.narrow(class, request.Part)
				sc.add(relation.Name, t)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	sc.divide(request)
	return sc, nil
}

func (s *scan) add(name table.Name, t target) {
	if !t.specialized {
		s.generic = append(s.generic, name)
	}
	if t.count > 0 {
		s.targets = append(s.targets, t)
		s.size += t.count * heap.PageSize
	}
}

// divide numbers the morsels. None is in two relations.
func (s *scan) divide(request *table.Request) {
	s.morselBlocks = max(1, min(int64(request.BufferSize), maxMorselSize, s.size)/heap.PageSize)
	workers := int64(request.Workers)
	// The last blocks go in small morsels, so that the workers finish together.
	viewable := s.size/viewSize - workers
	if workers > maxViewers || workers*budgetPerView > s.query.Budget.Limit() {
		viewable = 0
	}
	for i := range s.targets {
		t := &s.targets[i]
		t.firstMorsel = s.morsels
		if relation, ok := t.blocks.(blocks.Viewable); ok && viewable > 0 && t.chosen == nil && t.first%blocks.ViewBlocks == 0 && relation.HasViews() {
			t.views = min(t.count/blocks.ViewBlocks, viewable)
			viewable, s.hasViews = viewable-t.views, true
		}
		s.morsels += t.views + (t.count-t.views*blocks.ViewBlocks+s.morselBlocks-1)/s.morselBlocks
		t.endMorsel = s.morsels
		passed := int64(0)
		for block := range t.chosen.From(0) {
			if passed%s.morselBlocks == 0 {
				t.starts = append(t.starts, block)
			}
			passed++
		}
	}
}

func (s *scan) Size() int64           { return s.size }
func (s *scan) Generic() []table.Name { return s.generic }
func (s *scan) Close() error          { return nil }

func (s *scan) Work(ctx context.Context, deformers *table.Deformers) (rows int64, err error) {
	if s.claimed.Load() >= s.morsels {
		return 0, ctx.Err()
	}
	bufferSize := int(s.morselBlocks) * heap.PageSize
	if s.hasViews {
		bufferSize += viewSize
	}
	if err := s.query.Budget.Reserve(bufferSize); err != nil {
		return 0, err
	}
	defer s.query.Budget.Release(bufferSize)
	transactions, detoaster := s.catalog.Transactions(), toast.NewReader(s.catalog.ToastTable)
	defer transactions.Close()
	defer detoaster.Close()
	pages := heap.NewReader(&eval.Env{Settings: s.settings}, transactions, detoaster)
	w := worker{scan: s, deformers: deformers, pages: pages, scanner: blocks.NewScanner(pages, int(s.morselBlocks))}
	defer w.scanner.Close()

	err = fault.Catch(func() { w.run(ctx) })
	// A server that was started meanwhile explains any error, and voids any answer.
	return w.rows, cmp.Or(checkUnchanged(s.catalog), err)
}

type worker struct {
	*scan
	deformers *table.Deformers
	pages     *heap.Reader
	scanner   *blocks.Scanner
	rows      int64
}

func (w *worker) run(ctx context.Context) {
	datums := func(*heap.Page) { w.deformers.Datums(w.pages.Rows()) }
	for remaining := w.targets; ; {
		fault.Check(ctx.Err())
		morsel := w.claimed.Add(1) - 1
		if morsel >= w.morsels {
			return
		}
		for morsel >= remaining[0].endMorsel {
			remaining = remaining[1:]
		}
		t, visit := &remaining[0], w.deformers.Page
		if !t.specialized || visit == nil {
			visit = datums
			if w.deformers.Datums == nil {
				fault.Check(fmt.Errorf("the query was generated without a reader for the tables of %s", w.catalog.Dir))
			}
		}
		w.read(ctx, t, morsel-t.firstMorsel, visit)
	}
}

// read visits one of a target's morsels.
func (w *worker) read(ctx context.Context, t *target, morsel int64, visit func(*heap.Page)) {
	w.pages.SetLayout(t.layout)
	readRun := func(first, count uint32) {
		if w.damaged != nil {
			w.rows += w.scanner.ScanPast(ctx, t.blocks, first, count, visit, w.damaged)
			return
		}
		rows, err := w.scanner.Scan(t.blocks, first, count, visit)
		w.rows += rows
		fault.Check(err)
	}
	readRange := func(first, end int64) {
		for ; first < end; first += w.morselBlocks {
			fault.Check(ctx.Err())
			count := min(w.morselBlocks, end-first)
			readRun(uint32(first), uint32(count))
			w.report(count)
		}
	}
	switch {
	case t.chosen != nil:
		count := min(w.morselBlocks, t.count-morsel*w.morselBlocks)
		t.chosen.EachRun(t.starts[morsel], int(count), readRun)
		w.report(count)
	case morsel < t.views:
		first := t.first + morsel*blocks.ViewBlocks
		w.scanner.WithView(t.blocks, uint32(first), func() { readRange(first, first+blocks.ViewBlocks) })
	default:
		first := t.first + t.views*blocks.ViewBlocks + (morsel-t.views)*w.morselBlocks
		readRange(first, min(first+w.morselBlocks, t.first+t.count))
	}
}

// report lets the rows of some blocks go on, and counts those as read.
func (w *worker) report(blocks int64) {
	if w.deformers.Flush != nil {
		w.deformers.Flush()
	}
	if w.query.Progress != nil {
		w.query.Progress(blocks * heap.PageSize)
	}
}
