package whole

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/prune"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	bufferSize      = 512 << 10
	memoryPerWorker = 4 * bufferSize
	// loneMorsels is how much of a table one worker reads before the others join, so that
	// a small table keeps its order and costs one buffer, though its size is not known ahead.
	loneMorsels = 8
)

// Workers returns the most workers that Read gives a table.
func Workers(set options.Set) int {
	most := max(1, cmp.Or(set.Memory, memory.DefaultLimit())/memoryPerWorker)
	return int(min(int64(cmp.Or(set.Workers, runtime.GOMAXPROCS(0))), most))
}

// scanner scans one table after another of a snapshot.
type scanner struct {
	snapshot table.Snapshot
	settings eval.Settings
	workers  int
	buffer   int
	progress progress
}

func (s *scanner) begin(ctx context.Context, source table.Source, tables []table.Name, set options.Set) (err error) {
	limit := cmp.Or(set.Memory, memory.DefaultLimit())
	s.workers, s.buffer, s.progress.report = Workers(set), bufferSize, set.Progress
	if limit < memoryPerWorker {
		s.buffer = 32 << 10
	}
	var warned sync.Map
	warn := func(message string) {
		if _, repeated := warned.LoadOrStore(message, true); !repeated && set.Warn != nil {
			set.Warn(message)
		}
	}
	s.snapshot, err = source.Begin(ctx, &table.Query{
		Tables: tables, Toasted: tables, TimeZone: set.TimeZone,
		Budget: memory.NewBudget(limit), TempDir: set.TempDir, Warn: warn, Progress: s.progress.advance,
	})
	if err != nil {
		return err
	}
	stored := s.snapshot.Settings()
	s.settings = eval.Settings{Now: time.Now(), Encoding: stored.Encoding, Collation: stored.Collation, MaxValue: int(min(limit, 1<<30)), Warn: warn}
	s.settings.Zone, err = zoneNamed(set.TimeZone, stored.SourceZone)
	if err != nil {
		return errors.Join(fmt.Errorf("--timezone: %w", err), s.snapshot.Close())
	}
	return nil
}

func zoneNamed(asked, stored string) (*time.Location, error) {
	switch {
	case asked == "":
		return time.UTC, nil
	case asked != options.SourceZone:
		return zone.Setting(asked)
	case stored == "":
		return nil, errors.New("the source does not record a time zone: name one")
	}
	return zone.Setting(stored)
}

// scan passes the columns of t, from the rows of one of its parts, to sink.
func (s *scanner) scan(ctx context.Context, t *Table, part table.Name, sink Sink) error {
	request, err := s.request(ctx, t, part)
	if err != nil {
		return err
	}
	if tolerant, ok := sink.(Damaged); ok {
		request.Damaged = tolerant.Damaged
	}
	scan, err := s.snapshot.Open(ctx, request)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	start := func(id int, afterMorsel func()) {
		group.Go(func() error {
			return fault.Guard(func() {
				entries := deformers(t.Columns, sink.Worker(id))
				entries.Flush = afterMorsel
				_, err := scan.Work(ctx, entries)
				fault.Check(err)
			})
		})
	}
	morsels := 0
	start(0, func() {
		morsels++
		for id := 1; morsels == loneMorsels && id < s.workers; id++ {
			start(id, nil)
		}
	})
	return cmp.Or(group.Wait(), scan.Close())
}

func (s *scanner) request(ctx context.Context, t *Table, part table.Name) (*table.Request, error) {
	root, err := s.snapshot.Lookup(ctx, part)
	if err != nil {
		return nil, err
	}
	request := &table.Request{
		Table: &table.Table{Name: part}, Relations: []*table.Relation{root}, Only: root.Key == nil,
		Settings: s.settings, Workers: s.workers, BufferSize: s.buffer,
	}
	if !request.Only {
		request.Relations = prune.Relations(&eval.Env{Settings: s.settings}, root, false, nil)
	}
	for i, c := range t.Columns {
		request.Wanted = append(request.Wanted, i)
		request.Table.Columns = append(request.Table.Columns, table.Expected{
			Name: c.Name, Type: c.Codec, Modifier: c.Type.Modifier, Length: int16(c.Type.Storage().Length),
		})
	}
	return request, request.Table.Check(root, request.Wanted)
}

// progress adds up what has been read of all the tables.
type progress struct {
	report      func(done, total int64)
	mutex       sync.Mutex
	done, total int64
}

func (p *progress) setTotal(total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.total = total
}

func (p *progress) advance(bytes int64) {
	if p.report == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += bytes
	if p.total > 0 {
		p.report(p.done, max(p.done, p.total)) // the total may be an estimate
	} else {
		p.report(p.done, -1)
	}
}
