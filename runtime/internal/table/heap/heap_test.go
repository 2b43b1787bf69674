package heap

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// The tests of package cluster compare this package with real servers.

// stub commits the odd transactions, and leaves values toasted.
type stub struct{}

func (stub) Committed(xid uint32) bool                      { return xid%2 == 1 || xid == frozenXID }
func (stub) UpdateCommitted(multixact uint32) bool          { return multixact%2 == 1 }
func (stub) Detoast(_ *eval.Env, _ []byte, v string) []byte { return []byte(v) }

var attributes = []Attribute{
	{Name: "a", Length: 2, Align: 2},
	{Name: "s", Length: Varlena, Align: 4},
	{Name: "n", Length: 8, Align: 8},
	{Name: "added", Length: Varlena, Align: 4, HasMissing: true, Missing: "old"},
}

// sampleTuple is frozen, and holds the first three attributes.
var sampleTuple = string(make([]byte, 18)) + "\x03\x00\x02\x0b\x18\x00" + "AA\x07hi\x00\x00\x00NNNNNNNN"

func makePage(tuples ...string) []byte {
	page, upper := make([]byte, PageSize+Slack), PageSize
	for i, tuple := range tuples {
		upper = (upper - len(tuple)) &^ 7
		copy(page[upper:], tuple)
		binary.LittleEndian.PutUint32(page[pageHeaderSize+4*i:], uint32(upper|len(tuple)<<17)|uint32(itemNormal))
	}
	for i, field := range []int{pageHeaderSize + 4*len(tuples), upper, PageSize, sizeAndVersion} {
		binary.LittleEndian.PutUint16(page[12+2*i:], uint16(field))
	}
	return page
}

func newReader(wanted ...int) *Reader {
	r := NewReader(&eval.Env{}, stub{}, stub{})
	r.SetLayout(NewLayout(attributes, wanted))
	return r
}

func drain(rows *Rows, width int) (fields []string) {
	for rows.Next() {
		for i := range width {
			if rows.Null(i) {
				fields = append(fields, "NULL")
			} else {
				fields = append(fields, strings.Clone(rows.Field(i)))
			}
		}
	}
	return fields
}

func TestFieldsComeInTheOrderWanted(t *testing.T) {
	r := newReader(3, 2, 0, 1)
	r.Load(makePage(sampleTuple))
	if got, want := drain(r.Rows(), 4), []string{"old", "NNNNNNNN", "AA", "hi"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVerify(t *testing.T) {
	page := newReader(2).Load(makePage(sampleTuple))
	tuple := page.Tuple(page.Items()[0])
	for attribute, at := range []uint{24, 26, 32} {
		if err := fault.Catch(func() { page.Verify(tuple, attribute, at) }); err != nil {
			t.Error(err)
		}
		if fault.Catch(func() { page.Verify(tuple, attribute, at+2) }) == nil {
			t.Errorf("attribute %d was accepted in the wrong place", attribute)
		}
	}
}

func TestDescriptorsAreVerified(t *testing.T) {
	layout := NewLayout(attributes, []int{0, 2})
	if err := fault.Catch(layout.verify); err != nil {
		t.Error(err)
	}
	layout.descriptors[2].align = 4
	if fault.Catch(layout.verify) == nil {
		t.Error("a wrong alignment was accepted")
	}
}

func TestBatch(t *testing.T) {
	batch := NewBatch(&eval.Env{})
	for range 2 {
		var want []string
		for size := range 100 {
			want = append(want, strings.Repeat("x", size), "NULL")
			batch.Append([]byte(want[2*size]))
			batch.AppendNull()
			batch.EndRow()
		}
		if got := drain(batch.Rows(), 2); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
		batch.Reset()
	}
}

func fullPage() []byte { return makePage(slices.Repeat([]string{sampleTuple}, 180)...) }

func TestReadingAllocatesNothing(t *testing.T) {
	r, page, rows := newReader(0, 1, 2), fullPage(), 0
	allocations := testing.AllocsPerRun(1, func() {
		r.Load(page)
		for cursor := r.Rows(); cursor.Next(); {
			rows++
		}
	})
	if allocations != 0 || rows != 2*180 {
		t.Errorf("%v allocations for %d rows", allocations, rows)
	}
}

// checkPage holds whatever a page yields to the promises of Tuple.
func checkPage(t *testing.T, buffer []byte) {
	r := newReader(0, 1, 2, 3)
	_ = fault.Catch(func() { // damage may be reported
		page := r.Load(buffer)
		for _, item := range page.Items() {
			tuple := page.Tuple(item)
			header := uint(bitmapOffset)
			if tuple.HasNulls() {
				header += (tuple.Attributes() + 7) / 8
			}
			if (item.offset()|tuple.Start())%8 != 0 || tuple.Start() < header || tuple.Start() > tuple.End() ||
				item.offset()+tuple.End() > PageSize {
				t.Fatalf("item %#x is not sound", item)
			}
			if (*Block)(buffer).flags()&allVisible == 0 && !r.visibility.isVisible(tuple) {
				t.Fatalf("item %#x is not visible", item)
			}
			if page.Filled() > 0 && (tuple.HasNulls() || tuple.Attributes() < page.Filled()) {
				t.Fatalf("item %#x lacks some of %d attributes", item, page.Filled())
			}
			if size := len(strings.Join(drain(page.Generic(tuple), 4), "")); size > int(tuple.End()) {
				t.Fatalf("item %#x has %d bytes of fields", item, size)
			}
		}
	})
}

func TestTwinsAgreeOnEveryFlippedBit(t *testing.T) {
	for _, count := range []int{1, 8, 9, 16, 23} {
		block := (*Block)(makePage(slices.Repeat([]string{sampleTuple}, count)...))
		pointers, _ := block.pointers()
		like, mask, upper := block.shapeOf(pointers[0]), layoutBits|visibleBits, int(block.upper())
		if !allAlike(block, pointers, like, mask) {
			t.Fatalf("%d equal tuples are not alike", count)
		}
		for _, span := range [][2]int{{pageHeaderSize, pageHeaderSize + 4*count}, {upper, PageSize}} {
			for bit := 8 * span[0]; bit < 8*span[1]; bit++ {
				block[bit/8] ^= 1 << (bit % 8)
				if got, want := allAlike(block, pointers, like, mask), countAlike(block, pointers, like, mask) == count; got != want {
					t.Errorf("%d tuples, bit %d: got %t, but the Go twin gives %t", count, bit, got, want)
				}
				block[bit/8] ^= 1 << (bit % 8)
			}
		}
	}
}

func FuzzPage(f *testing.F) {
	for _, count := range []int{3, 9} {
		seed := makePage(slices.Repeat([]string{sampleTuple}, count)...)
		f.Add(seed[:pageHeaderSize+4*count], seed[PageSize-40*count:PageSize])
	}
	f.Fuzz(func(t *testing.T, start, end []byte) {
		buffer := make([]byte, PageSize+Slack)
		copy(buffer[max(0, PageSize-len(end)):PageSize], end)
		copy(buffer[:PageSize], start)
		checkPage(t, buffer)
	})
}

func FuzzTuple(f *testing.F) {
	f.Add(sampleTuple)
	f.Fuzz(func(t *testing.T, tuple string) { checkPage(t, makePage(sampleTuple, tuple[:min(len(tuple), 4000)])) })
}

func BenchmarkLoad(b *testing.B) {
	r, page := newReader(), fullPage()
	for b.Loop() {
		r.Load(page)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/180, "ns/tuple")
}
