package union

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// snapshot is one query's view of all the shards.
type snapshot struct {
	query   *table.Query
	sharded table.Query // what the shards after the first are told
	copies  replicas
	first   *visit
	members []*member
	spool   spool
	// requests are those of the scans so far that read every shard.
	requests []table.Request

	// telling is held to call the query's functions, which expect one caller.
	telling sync.Mutex
}

func (s *source) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	view := &snapshot{query: query, spool: spool{tempDir: query.TempDir}}
	for _, shard := range s.shards {
		view.members = append(view.members, &member{Shard: shard})
	}
	err := view.beginFirst(ctx, s.replicated)
	if err == nil {
		err = view.surveyOthers(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, view.Close())
	}
	view.tellMoments()
	return view, nil
}

func (s *snapshot) beginFirst(ctx context.Context, replicated []string) error {
	m := s.members[0]
	source, err := m.Open(ctx)
	if err != nil {
		return m.blame(err)
	}
	if s.copies, err = findReplicas(ctx, source, replicated); err != nil {
		return m.blame(errors.Join(err, source.Close()))
	}
	if s.first, err = beginOpened(ctx, m.Shard, source, s.queryFor(m, *s.query)); err != nil {
		return err
	}
	m.held = s.first
	m.note(s.first.facts)

	isCopy := func(name table.Name) bool { return !s.copies.lacks(name) }
	s.sharded = *s.query
	s.sharded.Tables = slices.DeleteFunc(slices.Clone(s.query.Tables), isCopy)
	s.sharded.Scans = slices.DeleteFunc(slices.Clone(s.query.Scans), func(p table.Planned) bool { return !slices.Contains(s.sharded.Tables, p.Table.Name) })
	s.sharded.Toasted = slices.DeleteFunc(slices.Clone(s.query.Toasted), isCopy)
	s.sharded.ViewReads = slices.DeleteFunc(slices.Clone(s.query.ViewReads), func(read table.ViewRead) bool { return isCopy(read.Table) })
	if len(s.members) == 1 {
		return nil
	}
	return s.copies.check(s.query.Tables)
}

// queryFor has a shard's notes name it.
func (s *snapshot) queryFor(m *member, query table.Query) *table.Query {
	query.Moment = func(moment string) { m.moment = moment }
	query.Warn = func(message string) {
		if !strings.Contains(message, m.Name) {
			message = "shard " + m.Name + ": " + message
		}
		s.tell(s.query.Warn, message)
	}
	query.Indexed = func(note string) { s.tell(s.query.Indexed, note+" in "+m.Name) }
	return &query
}

func (s *snapshot) tell(listener func(string), message string) {
	s.telling.Lock()
	defer s.telling.Unlock()
	if listener != nil {
		listener(message)
	}
}

func (s *snapshot) tellMoments() {
	var moments []string
	for _, m := range s.members {
		if m.moment != "" {
			moments = append(moments, m.moment+" in "+m.Name)
		}
	}
	if moments != nil {
		s.tell(s.query.Moment, strings.Join(moments, "; "))
	}
}

const (
	// mostKeptOpen is how many shards stay open to spare opening them again.
	mostKeptOpen = 16
	// MostSurveyors bounds the shards that are being opened at once to be checked.
	MostSurveyors = 8
	// budgetPerShard allows for an open shard's catalog and buffers, which the budget does not count.
	budgetPerShard = 4 << 20
)

// affordable returns how many shards, up to most, the budget leaves room for.
func (s *snapshot) affordable(most int) int {
	return int(min(int64(most), 1+s.query.Budget.Limit()/4/budgetPerShard))
}

// surveyOthers reports the failure of the earliest shard that has one.
func (s *snapshot) surveyOthers(ctx context.Context) error {
	failures := make([]error, len(s.members))
	var mutex sync.Mutex
	var group sync.WaitGroup
	claimed, failed := 0, false
	claim := func(last error) (index int, ok bool) {
		mutex.Lock()
		defer mutex.Unlock()
		claimed, failed = claimed+1, failed || last != nil
		return claimed, claimed < len(s.members) && !failed
	}
	for range s.affordable(min(MostSurveyors, 2*runtime.GOMAXPROCS(0))) {
		group.Go(func() {
			for i, ok := claim(nil); ok; i, ok = claim(failures[i]) {
				failures[i] = fault.Guard(func() { fault.Check(s.survey(ctx, s.members[i], i < s.affordable(mostKeptOpen))) })
			}
		})
	}
	group.Wait()
	seen := map[string]*member{}
	for i, m := range s.members {
		if failures[i] != nil {
			return failures[i]
		} else if twin := seen[m.stamp.Content]; twin != nil && m.stamp.Content != "" {
			return m.blame(fmt.Errorf("it is the same database as shard %s, whose rows would count twice", twin.Name))
		}
		seen[m.stamp.Content] = m
	}
	return nil
}

func (s *snapshot) survey(ctx context.Context, m *member, keepOpen bool) error {
	v, err := s.beginOther(ctx, m, s.sharded)
	if err != nil {
		return err
	}
	m.note(v.facts)
	if keepOpen || m.stamp == (table.Stamp{}) {
		m.held = v
	} else if err := v.close(); err != nil {
		return err
	}
	if own, first := v.facts.SourceZone, s.first.facts.SourceZone; s.query.TimeZone == options.SourceZone && own != "" && own != first {
		s.tell(s.query.Warn, fmt.Sprintf("some shards have the time zone %s, but the first shard's, %s, is used", own, first))
	}
	return CheckNulls(ctx, m.Shard, s.first.facts, v.facts)
}

// beginOther opens a shard after the first, and compares the two.
func (s *snapshot) beginOther(ctx context.Context, m *member, query table.Query) (*visit, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	v, err := begin(ctx, m.Shard, s.queryFor(m, query))
	if err != nil {
		return nil, err
	}
	warnings, err := Agree(s.first.facts, v.facts)
	if err != nil {
		return nil, errors.Join(err, v.close())
	}
	for _, warning := range warnings {
		s.tell(s.query.Warn, warning)
	}
	return v, nil
}

func (s *snapshot) Settings() eval.Settings { return s.first.snapshot.Settings() }

func (s *snapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	return s.first.outline(ctx, name)
}

func (s *snapshot) Open(ctx context.Context, request *table.Request) (table.Scan, error) {
	if len(s.members) == 1 || !s.copies.lacks(request.Table.Name) {
		return s.first.open(ctx, *request)
	}
	for _, m := range s.members {
		if err := request.Table.CheckSystem(&table.Relation{HasSystemColumns: m.hasSystemColumns}, request.Wanted); err != nil {
			return nil, m.blame(err)
		}
	}
	shared := oneAtATime(*request)
	s.requests = append(s.requests, shared)
	return newScan(ctx, s, shared)
}

// FindDamage implements table.DamageFinder. A shard that has been closed must first learn again what was scanned.
func (s *snapshot) FindDamage(ctx context.Context) error {
	for _, m := range s.members {
		if m.held != nil {
			if err := m.held.findDamage(ctx); err != nil {
				return err
			}
		} else if v, err := s.beginOther(ctx, m, s.sharded); err == nil {
			for _, request := range s.requests {
				if scan, err := v.open(ctx, request); err == nil {
					_ = scan.Close() // nothing was read
				}
			}
			if err := errors.Join(v.findDamage(ctx), v.close()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *snapshot) Close() (err error) {
	for _, m := range s.members {
		if m.held != nil {
			err, m.held = errors.Join(err, m.held.close()), nil
		}
	}
	return errors.Join(err, s.spool.close())
}
