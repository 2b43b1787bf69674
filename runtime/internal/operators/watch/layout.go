package watch

import (
	"sync"
	"sync/atomic"

	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// Every page of a small table is looked at. Of a large one, what a sample misses is too rare to cost much.
const firstPages, pageInterval = 256, 7

// Layout observes how a table's leading columns are stored.
type Layout struct {
	table   *table.Table
	pages   atomic.Int64
	mu      sync.Mutex
	columns []storedColumn
}

type storedColumn struct {
	isNumeric, hasNull bool
	length, scale      constant
}

// constant is a number that may turn out to vary.
type constant struct {
	value       int
	set, varies bool
}

func (c *constant) add(value int, valid bool) {
	c.value, c.set, c.varies = value, true, c.varies || !valid || c.set && value != c.value
}

func (c *constant) holds() bool { return c.set && !c.varies }

// Start readies the observation of some leading columns.
func (l *Layout) Start(r *exec.Run, t *table.Table, columns int) {
	l.table, l.columns = t, make([]storedColumn, columns)
	for i := range l.columns {
		l.columns[i].isNumeric = t.Columns[i].Type == codec.Erased(numeric.Type)
	}
	exec.OnSeen(r, l.report)
}

// Page looks at a page, or lets it pass.
func (l *Layout) Page(page *heap.Page) {
	if n := l.pages.Add(1); n > firstPages && n%pageInterval != 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, item := range page.Items() {
		l.tuple(page.Tuple(item))
	}
}

// Numeric looks at a value, unless another worker is looking at one.
func (l *Layout) Numeric(column int, v numeric.Value) {
	if l.mu.TryLock() {
		_, _, scale, ok := numeric.Wide(v)
		l.columns[column].scale.add(int(scale), ok)
		l.mu.Unlock()
	}
}

func (l *Layout) tuple(t heap.Tuple) {
	at := t.Start()
	for i := range uint(len(l.columns)) {
		c, expected := &l.columns[i], &l.table.Columns[i]
		align := uint(expected.Align)
		switch {
		case i >= t.Attributes() || t.Present(i/64)>>(i%64)&1 == 0:
			c.hasNull = true
		case at >= t.End(): // damage, which the scan reports
			return
		case expected.Length != heap.Varlena:
			at = (at+align-1)&^(align-1) + uint(expected.Length)
		default:
			end := t.Skip(at, align)
			c.length.add(int(end-at), t.Payload(at, align) == at+1)
			if c.isNumeric {
				c.scale.add(numeric.DecodedScale(t.Head(at)))
			}
			at = end
		}
	}
}

func (l *Layout) report(data *seen.Data) {
	for i, c := range l.columns {
		layout := seen.Layout{Filled: !c.hasNull && l.pages.Load() > 0}
		if c.length.holds() {
			layout.Length = c.length.value
		}
		if c.scale.holds() {
			layout.Scale = &c.scale.value
		}
		if name := l.table.Columns[i].Name; name != "" && layout != (seen.Layout{}) {
			data.Layouts[seen.Key(l.table.Name.Schema+"."+l.table.Name.Table, name)] = layout
		}
	}
}
