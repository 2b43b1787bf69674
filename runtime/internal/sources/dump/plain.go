package dump

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/outline"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// readSchema calls read, which sets the catalog, as often as a file needs: again
// to its end if the start does not settle the schema, and once more if that
// shows another database to be the default.
func (s *source) readSchema(read func(whole bool) error, database *string, small bool) error {
	err := read(small)
	if err == nil && !s.sawAll && (s.guessed || s.schema.Unfinished()) {
		err = read(true)
	}
	if other, ok := errors.AsType[errOtherDefault](err); ok {
		*database = other.name
		return s.readSchema(read, database, small)
	}
	return err
}

func (s *source) openPlain(ctx context.Context, f file, database string) error {
	var index *plainIndex
	known := s.openOutline(f, database)
	walk := func(ctx context.Context, whole bool) (*catalog, *walker, error) {
		m := readers.Meter{Context: ctx}
		return startWalk(m.Over(f.from(0)), known.Plain(m), script.Syntax{}, database, whole)
	}
	read := func(whole bool) error {
		c, w, err := walk(ctx, false)
		if err != nil {
			return err
		}
		s.catalog, index = c, &plainIndex{file: f, outline: known, syntax: c.syntax, numbers: map[label]int{}}
		if err := index.record(0, w); err != nil || w.err != nil {
			c.sawAll = true
			return err
		}
		if !whole {
			if intact, err := readTail(f, w, c); intact || err != nil {
				dataStart := w.Offset()
				c.sampleSizes = func() map[label]int64 { return sampleSizes(f, dataStart, c.schema) }
				c.sampleRows = func(into map[table.Name]*declared.Measured) { sampleRows(f, dataStart, c.schema, into) }
				return err
			}
		}
		// Reading it all tells what is wrong with an end that is not as expected.
		c.sawAll, w.onStatement = true, c.schema.Add
		return w.measure(c)
	}
	if err := s.readSchema(read, &database, f.size <= smallFile); err != nil {
		return err
	}
	index.sawAll = s.sawAll
	s.readWhole = func(ctx context.Context) (*declared.Schema, error) {
		c, _, err := walk(ctx, true)
		if err != nil {
			return nil, err
		}
		return c.schema, nil
	}
	s.share(index)
	return nil
}

// plainIndex remembers where the sections of a plain file are. It grows as
// scans read or skip the last section that it knows.
type plainIndex struct {
	file    file
	outline *outline.Outline
	syntax  script.Syntax
	sawAll  bool

	mutex    sync.Mutex
	places   []plainPlace
	numbers  map[label]int
	complete bool
}

type plainPlace struct {
	offset int64
	state  walkState
}

// record notes that a walker has arrived at section i, or at the end.
func (x *plainIndex) record(i int, w *walker) error {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	switch _, twice := x.numbers[w.current]; {
	case i < len(x.places):
		return nil
	case w.err != nil:
		x.complete = true
		return nil
	case twice:
		return w.here(errTwice(w.current))
	}
	x.numbers[w.current] = i
	x.places = append(x.places, plainPlace{w.Offset(), w.walkState})
	return nil
}

func (x *plainIndex) known() (places []plainPlace, complete bool) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	return x.places, x.complete
}

func (x *plainIndex) label(m readers.Meter, i int) (label, error) {
	for {
		places, complete := x.known()
		if i < len(places) {
			return places[i].state.current, nil
		} else if complete {
			return label{}, io.EOF
		}
		last := len(places) - 1
		w := x.walkerAt(m, places[last])
		_, err := w.skipRows()
		if err == nil {
			err = x.record(last+1, w)
		}
		if err != nil {
			return label{}, inTable(table.Name(places[last].state.current), err)
		}
	}
}

func (x *plainIndex) walkerAt(m readers.Meter, place plainPlace) *walker {
	w := &walker{Reader: script.NewReader(m.Over(x.file.from(place.offset)), place.offset, x.syntax), walkState: place.state}
	w.onStatement = refuseLateChildren
	if x.sawAll {
		w.onStatement = ignore
	}
	w.staysInside, w.shortcuts = true, x.outline.Plain(m)
	return w
}

func (x *plainIndex) open(m readers.Meter, i int) (*section, error) {
	places, _ := x.known()
	w := x.walkerAt(m, places[i])
	opened, err := w.open()
	if err != nil {
		return nil, err
	}
	opened.Reader = readers.Then(opened.Reader, func() error { return x.record(i+1, w) })
	return opened, nil
}

func ignore(string) error { return nil }

func (x *plainIndex) size(wanted map[label]table.Name) (total int64) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	last, readsRest := len(x.places)-1, false
	for l := range wanted {
		if i, found := x.numbers[l]; found && i < last {
			total += x.places[i+1].offset - x.places[i].offset
		} else {
			readsRest = true
		}
	}
	if readsRest && last >= 0 {
		total += x.file.size - x.places[last].offset
	}
	return total
}
