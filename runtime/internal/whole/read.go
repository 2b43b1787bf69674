package whole

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Sink takes the rows of one table.
type Sink interface {
	// Worker returns what one goroutine passes its batches to, which must step through all of each, and may raise errors.
	// Workers are numbered from 0, and only a large table has several. It may be called for several at once,
	// and for a number again if the table has descendants.
	Worker(id int) func(*Rows)
	// End is called once, when no worker is left, with the reason why some rows are missing, if any.
	// Returning an error stops the reading.
	End(failure error) error
}

// Damaged is a Sink that would rather be told of each page that cannot be read, and go on with the next.
type Damaged interface {
	// Damaged is called from any worker. Some of the page's rows may have been passed on.
	Damaged(err error)
}

// ErrLeftOut is the cause of the failure of a table that a dump declares, but has no data for.
var ErrLeftOut = errors.New("the dump has no data for it")

// Read reads tables from one snapshot of a source, and a dump in one pass. It calls start and then Sink.End for
// each, unless it is stopped first. They come in the source's order, and only tables with descendants overlap.
// Of the options it follows Memory, Workers, TempDir, TimeZone, Warn and Progress.
//
// If a dump breaks off, the tables that remain end with that error, and Read returns it too.
func Read(ctx context.Context, source table.Source, tables []*Table, set options.Set, start func(*Table) (Sink, error)) (err error) {
	r := &reading{start: start, jobs: map[table.Name]*job{}}
	var jobs []*job
	var parts []table.Name
	for _, t := range tables {
		j := &job{Table: t, partsLeft: len(t.parts)}
		jobs = append(jobs, j)
		for _, part := range t.parts {
			r.jobs[part.Name], parts = j, append(parts, part.Name)
			r.progress.total += part.size
		}
	}
	if err := r.begin(ctx, source, parts, set); err != nil {
		return err
	}
	defer func() {
		for _, j := range jobs {
			if j.sink != nil {
				_ = r.end(j, cmp.Or(err, ErrLeftOut)) // the reading has stopped already
			}
		}
		err = cmp.Or(err, r.snapshot.Close())
	}()
	next, err := r.order(ctx, parts)
	if err != nil {
		return err
	}
	broken, err := r.readParts(ctx, next)
	for _, name := range parts {
		if j := r.jobs[name]; j != nil && err == nil && !j.ended {
			err = r.end(j, cmp.Or(broken, fmt.Errorf("table %s: %w", name, ErrLeftOut)))
		}
	}
	for _, j := range jobs {
		if err == nil && !j.ended { // it has no partitions
			err = r.end(j, nil)
		}
	}
	return cmp.Or(err, broken)
}

// reading is one call of Read.
type reading struct {
	scanner
	start func(*Table) (Sink, error)
	jobs  map[table.Name]*job // by the parts that are yet to be read
}

type job struct {
	*Table
	partsLeft int
	sink      Sink // between its start and its end
	ended     bool
}

// order returns what names the tables in turn, and then returns io.EOF.
func (r *reading) order(ctx context.Context, parts []table.Name) (func() (table.Name, error), error) {
	if ordered, ok := r.snapshot.(table.Ordered); ok {
		order, err := ordered.Order(ctx, parts)
		if err != nil {
			return nil, err
		} else if order != nil {
			r.progress.setTotal(order.Size)
			return order.Next, nil
		}
	}
	return func() (name table.Name, _ error) {
		if len(parts) == 0 {
			return name, io.EOF
		}
		name, parts = parts[0], parts[1:]
		return name, nil
	}, nil
}

// readParts returns why the source broke off, or else why the reading is to stop.
func (r *reading) readParts(ctx context.Context, next func() (table.Name, error)) (broken, stop error) {
	for {
		name, err := next()
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case errors.Is(err, io.EOF):
			return nil, nil
		case err != nil:
			return err, nil
		}
		j := r.jobs[name]
		if j == nil || j.ended {
			continue
		}
		delete(r.jobs, name)
		if err := r.readPart(ctx, j, name); err != nil {
			return nil, err
		}
	}
}

func (r *reading) readPart(ctx context.Context, j *job, part table.Name) error {
	if err := r.open(j); err != nil {
		return err
	}
	failure := r.scan(ctx, j.Table, part, j.sink)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	j.partsLeft--
	if failure != nil || j.partsLeft == 0 {
		return r.end(j, failure)
	}
	return nil
}

func (r *reading) open(j *job) error {
	if j.sink != nil {
		return nil
	}
	sink, err := r.start(j.Table)
	if err == nil {
		j.sink = sink
	}
	return err
}

func (r *reading) end(j *job, failure error) error {
	if err := r.open(j); err != nil {
		return err
	}
	sink := j.sink
	j.sink, j.ended = nil, true
	return sink.End(failure)
}
