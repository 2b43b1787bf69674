package dump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/outline"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// sequence is a dump whose sections come one after the other.
type sequence interface {
	// next moves to the next section, past what is unread of this one. It
	// returns no label twice, and io.EOF only at the end of a dump that is whole.
	next() (label, error)
	// open reads the current section.
	open() (*section, error)
}

// pass is one query's way through a sequence. Sections that a later scan will
// want are set aside in a temporary file as they go by.
type pass struct {
	*catalog
	sequence sequence
	outline  *outline.Pass // nil for a stream
	closers  []io.Closer
	cancel   context.CancelFunc
	total    int64 // of the input, or -1
	consumed atomic.Int64
	query    atomic.Pointer[table.Query] // nil while the schema is read

	// turn is held by whoever uses the fields below or the sequence. A scan
	// that ended early may still have a read in progress.
	turn      chan struct{}
	passed    []passed
	err       error // that ended the sequence
	scansLeft int
	needs     map[label]int    // by scans that have not started
	unsettled []table.ViewRead // that row security may yet forbid
	walked    *declared.Schema // with the statements that this pass has gone by
	aside     *os.File
	asideSize int64
}

// passed is a section that the sequence has reached.
type passed struct {
	label        label
	opened, kept bool
	columns      []string
	offset, size int64 // in the temporary file
}

// newPass reads the start of an input. The pass outlives ctx.
func newPass(ctx context.Context, total int64, database string, whole bool, input func(*pass, readers.Meter) io.Reader) (*pass, error) {
	p := &pass{total: total, turn: make(chan struct{}, 1), needs: map[label]int{}}
	var life context.Context
	life, p.cancel = context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, p.cancel)()
	if err := p.openSequence(input(p, readers.Meter{Context: life, Progress: p.count}), database, whole); err != nil {
		return nil, errors.Join(cmp.Or(ctx.Err(), err), p.Close())
	}
	p.walked = p.schema
	return p, nil
}

func passOverStream(ctx context.Context, stream io.Reader, database string) (*pass, error) {
	return newPass(ctx, -1, database, false, func(_ *pass, m readers.Meter) io.Reader {
		return m.Over(readers.Interruptible(m.Context, stream))
	})
}

func (p *pass) count(bytes int64) {
	p.consumed.Add(bytes)
	if query := p.query.Load(); query != nil && query.Progress != nil {
		query.Progress(bytes)
	}
}

func (p *pass) plan(query *table.Query) {
	p.query.Store(query)
	p.scansLeft = len(query.Tables)
	for _, name := range query.Tables {
		p.addNeed(name, 1)
	}
}

func (p *pass) addNeed(name table.Name, scans int) {
	root, err := p.lookup(name)
	if err != nil {
		return // reported when the query looks it up
	}
	visited := map[*table.Relation]bool{}
	var visit func(*table.Relation)
	visit = func(relation *table.Relation) {
		if !visited[relation] {
			visited[relation] = true
			p.needs[labelOf(relation.Name)] += scans
			for _, child := range relation.Children {
				visit(child)
			}
		}
	}
	visit(root)
}

func (p *pass) takeTurn(ctx context.Context) error {
	select {
	case p.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if ctx.Err() != nil {
		p.endTurn()
	}
	return ctx.Err()
}

func (p *pass) endTurn() { <-p.turn }

// guard holds the turn from the call of next until its part is closed.
func (p *pass) guard(next func(context.Context) (*copyin.Part, error)) func(context.Context) (*copyin.Part, error) {
	return func(ctx context.Context) (*copyin.Part, error) {
		if err := p.takeTurn(ctx); err != nil {
			return nil, err
		}
		part, err := next(ctx)
		if err != nil {
			p.endTurn()
			return nil, err
		}
		closeSection := part.Close
		part.Close = sync.OnceValue(func() error {
			defer p.endTurn()
			return closeSection()
		})
		return part, nil
	}
}

func (p *pass) startScan(ctx context.Context, name table.Name) error {
	if err := p.takeTurn(ctx); err != nil {
		return err
	}
	defer p.endTurn()
	p.scansLeft--
	p.addNeed(name, -1)
	return nil
}

// endScan reads to the end after the query's last scan. Only there does a
// stream show that it is whole, and that its checksum is right.
func (p *pass) endScan() error {
	if p.scansLeft > 0 {
		return nil
	} else if p.err == nil && p.outline != nil && p.outline.Vouched() {
		return p.settlePolicies()
	}
	for p.err == nil {
		p.err = p.advance()
	}
	if errors.Is(p.err, io.EOF) {
		return p.settlePolicies()
	}
	return p.err
}

func (p *pass) size(map[label]table.Name) int64 {
	if left := p.total - p.consumed.Load(); left > 0 {
		return left
	}
	return -1
}

func (p *pass) label(_ readers.Meter, i int) (label, error) {
	for i >= len(p.passed) {
		if p.err != nil {
			return label{}, p.err
		}
		p.err = p.advance()
	}
	return p.passed[i].label, nil
}

func (p *pass) advance() error {
	if n := len(p.passed); n > 0 {
		if err := p.keepIfNeeded(&p.passed[n-1]); err != nil {
			return inTable(table.Name(p.passed[n-1].label), err)
		}
		p.passed[n-1].opened = true
	}
	l, err := p.sequence.next()
	if errors.Is(err, io.EOF) && p.outline != nil {
		p.outline.Finish()
	}
	if err != nil {
		return err
	}
	p.passed = append(p.passed, passed{label: l})
	return nil
}

func (p *pass) open(_ readers.Meter, i int) (*section, error) {
	current := &p.passed[i]
	switch err := p.keepIfNeeded(current); {
	case err != nil:
		return nil, err
	case current.kept:
		data := io.NewSectionReader(p.aside, current.offset, current.size)
		return &section{Rows: script.Rows{Reader: data, Columns: current.columns}}, nil
	case current.opened:
		return nil, errors.New("its rows have gone by, and the query did not say that it would need them")
	}
	current.opened = true
	return p.sequence.open()
}

func (p *pass) keepIfNeeded(current *passed) error {
	if current.opened || p.needs[current.label] <= 0 {
		return nil
	}
	current.opened = true
	if p.aside == nil {
		var err error
		p.aside, err = tempfile.Create(p.query.Load().TempDir)
		if err != nil {
			return err
		}
		p.closers = append(p.closers, p.aside)
	}
	rows, err := p.sequence.open()
	if err != nil {
		return err
	}
	const bufferSize = 128 << 10
	size, err := io.CopyBuffer(asideWriter{p}, rows, make([]byte, bufferSize))
	current.kept, current.columns, current.offset, current.size = err == nil, rows.Columns, p.asideSize-size, size
	return errors.Join(err, rows.Close())
}

type asideWriter struct{ *pass }

func (w asideWriter) Write(data []byte) (int, error) {
	n, err := w.aside.Write(data)
	w.asideSize += int64(n)
	if err != nil {
		err = fmt.Errorf("cannot set its rows aside (choose another folder with --temp-dir): %w", err)
	}
	return n, err
}

// Close ends any read in progress, and so gets its turn at once.
func (p *pass) Close() error {
	p.cancel()
	p.turn <- struct{}{}
	defer p.endTurn()
	closers := p.closers
	p.closers, p.err = nil, os.ErrClosed
	return readers.CloseAll(closers)
}
