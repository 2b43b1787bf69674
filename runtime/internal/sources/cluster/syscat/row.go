package syscat

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/toast"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// maxValue bounds one catalog value, such as the definition of a view.
const maxValue = 256 << 20

// each visits the visible rows of one of the database's catalogs.
func (c *Catalog) each(d definition, visit func(*row)) { c.eachIn(c.locatorOf(d), d, visit) }

func (c *Catalog) eachIn(locator blocks.Locator, d definition, visit func(*row)) {
	const blocksAtOnce = 4 // a small buffer is quicker to get than more reads are to make
	relation := c.tableAt(locator)
	transactions, detoaster := c.Transactions(), toast.NewReader(nil)
	if d.toasts {
		detoaster = toast.NewReader(c.ToastTable)
	}
	defer transactions.Close()
	defer detoaster.Close()

	layout, columns := d.layout(c.Control.Major)
	pages := heap.NewReader(&eval.Env{Settings: eval.Settings{Encoding: c.Encoding, MaxValue: maxValue}}, transactions, detoaster)
	pages.SetLayout(layout)
	scanner := blocks.NewScanner(pages, blocksAtOnce)
	defer scanner.Close()
	r := &row{columns: columns}
	for block := uint32(0); block < relation.Blocks(); block += blocksAtOnce {
		_, err := scanner.Scan(relation, block, blocksAtOnce, func(*heap.Page) {
			for r.rows = pages.Rows(); r.rows.Next(); {
				visit(r)
			}
		})
		fault.Check(err)
	}
}

// row is the current row of a catalog. A column that is NULL, or that this
// version lacks, reads as a zero value.
type row struct {
	rows    *heap.Rows
	columns []heap.Attribute
}

// datum borrows a column's stored bytes.
func (r *row) datum(column string) string {
	for i := range r.columns {
		if r.columns[i].Name == column && !r.rows.Null(i) {
			return r.rows.Field(i)
		}
	}
	return ""
}

func (r *row) isNull(column string) bool {
	return r.rows.Null(slices.IndexFunc(r.columns, func(a heap.Attribute) bool { return a.Name == column }))
}

func (r *row) oid(column string) uint32 {
	var word [4]byte
	copy(word[:], r.datum(column))
	return binary.LittleEndian.Uint32(word[:])
}

func (r *row) int4(column string) int32     { return int32(r.oid(column)) }
func (r *row) int2(column string) int16     { return int16(r.oid(column)) }
func (r *row) char(column string) byte      { return byte(r.oid(column)) }
func (r *row) flag(column string) bool      { return r.oid(column) != 0 }
func (r *row) float4(column string) float32 { return math.Float32frombits(r.oid(column)) }

// text returns a copy of a name or text.
func (r *row) text(column string) string {
	text, _, _ := strings.Cut(r.datum(column), "\x00")
	return strings.Clone(r.rows.Env().Decode(text))
}

// elements borrows the data of an array that has one dimension and no NULLs.
func (r *row) elements(column string) string {
	const headerSize = 20
	array := r.datum(column)
	return array[min(headerSize, len(array)):]
}

// texts returns the elements of such an array of text.
func (r *row) texts(column string) (texts []string) {
	const alignment = 4
	for rest := r.elements(column); rest != ""; {
		text, size := stored.Varlena(rest)
		if size == 0 {
			panic(corrupt("column %s has an invalid array", column))
		}
		texts, rest = append(texts, strings.Clone(text)), rest[min((size+alignment-1)&-alignment, len(rest)):]
	}
	return texts
}

func vector[T uint16 | uint32 | float32](r *row, column string) []T {
	data := []byte(r.elements(column))
	items := make([]T, len(data)/binary.Size(T(0)))
	_, err := binary.Decode(data, binary.LittleEndian, items)
	fault.Check(err)
	return items
}

func corrupt(format string, args ...any) *fault.Error {
	return fault.Newf(fault.DataCorrupted, "damaged catalog: "+format, args...)
}
