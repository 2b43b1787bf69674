package analyze

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// sampledBlocks is how many are read of a table and its descendants together, at even distances.
const sampledBlocks = 100

// addSampled measures a table by reading some of it.
func (a *analyzer) addSampled(class *syscat.Class) {
	var columns []*schema.Column
	for i := range class.Attributes {
		if c := &a.tables[class].Columns[i]; !c.Dropped && !c.Virtual && statistics.HasValues(c.Type) {
			columns = append(columns, c)
		}
	}
	members, total := family(class), 0.0
	relations := make([]blocks.Relation, len(members))
	for i, member := range members {
		relations[i] = a.catalog.Heap(member)
		total += float64(relations[i].Blocks())
	}
	samples := make([]schema.Sample, len(columns))
	stride := max(total/sampledBlocks, 1)
	next, rows, read := stride/2, 0.0, 0.0
	for i, member := range members {
		var chosen []uint32
		size := float64(relations[i].Blocks())
		for ; next < size; next += stride {
			chosen = append(chosen, uint32(next))
		}
		next -= size
		if chosen != nil {
			rows += a.read(relations[i], layoutOf(member, columns), chosen, samples)
			read += float64(len(chosen))
		}
	}
	if rows == 0 {
		return
	}
	for i, member := range members {
		if t := a.tables[member]; t.Rows <= 0 {
			t.Rows = rows / read * float64(relations[i].Blocks())
		}
	}
	for i, column := range columns {
		samples[i].Map(func(values []string) []string { return a.texts(column, values) })
		column.Statistics = samples[i].Summarize(column, rows/read*total)
	}
}

func layoutOf(class *syscat.Class, columns []*schema.Column) *heap.Layout {
	attributes, wanted := make([]heap.Attribute, len(class.Attributes)), make([]int, len(columns))
	for i, a := range class.Attributes {
		attributes[i], attributes[i].NotNull = a.Attribute, false
	}
	for i, column := range columns {
		wanted[i] = slices.IndexFunc(class.Attributes, func(a syscat.Attribute) bool { return a.Name == column.Name && !a.Dropped })
		if wanted[i] < 0 {
			panic(fault.Corruptf("%s lacks column %q of its parent", class.Name, column.Name))
		}
	}
	return heap.NewLayout(attributes, wanted)
}

// read adds the rows of some blocks to the samples, and counts them.
func (a *analyzer) read(relation blocks.Relation, layout *heap.Layout, chosen []uint32, samples []schema.Sample) (count float64) {
	transactions, large := a.catalog.Transactions(), new(largeValues)
	defer transactions.Close()
	pages := heap.NewReader(a.env, transactions, large)
	pages.SetLayout(layout)
	scanner := blocks.NewScanner(pages, 1)
	defer scanner.Close()
	for _, block := range chosen {
		tuples, err := scanner.Scan(relation, block, 1, func(*heap.Page) {
			for rows := pages.Rows(); rows.Next(); {
				for i := range samples {
					if rows.Null(i) {
						samples[i].AddNull()
					} else if value := rows.Field(i); !large.met() {
						samples[i].Add(strings.Clone(value), int(block))
					}
				}
			}
		})
		fault.Check(err)
		count += float64(tuples)
	}
	return count
}

// largeValues is a heap.Detoaster that only notes the values that it is asked for.
type largeValues struct{ asked bool }

func (l *largeValues) Detoast(*eval.Env, []byte, string) []byte {
	l.asked = true
	return nil
}

// met reports whether it has been asked since last time.
func (l *largeValues) met() (asked bool) {
	asked, l.asked = l.asked, false
	return asked
}
