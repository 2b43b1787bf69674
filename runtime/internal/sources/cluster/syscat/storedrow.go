package syscat

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/toast"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A composite value is a heap tuple whose first word is a varlena header.
// These offsets are in what follows that word.
const (
	rowTypeOffset   = 4
	rowCountOffset  = 14 // the low bits of one word are the count of attributes, and this bit says if any is NULL
	rowCountMask    = 0x7ff
	rowHasNulls     = 1 << 16
	rowStartOffset  = 18
	rowBitmapOffset = 19
)

var errDamagedRow = &fault.Error{Code: fault.DataCorrupted, Message: "stored row is damaged"}

// storedRow is eval.Settings.StoredRow. The value names its type, and so its layout.
func (c *Catalog) storedRow(env *eval.Env, datum string, visit func(field string, null bool)) {
	if len(datum) < rowBitmapOffset {
		panic(errDamagedRow)
	}
	class, info := c.RowClass(stored.Word(datum, rowTypeOffset)), stored.Word(datum, rowCountOffset)
	count, hasNulls := int(info&rowCountMask), info&rowHasNulls != 0
	if class == nil || count > len(class.Attributes) || hasNulls && rowBitmapOffset+(count+7)/8 > len(datum) {
		panic(errDamagedRow)
	}
	at := int(datum[rowStartOffset]) - stored.HeaderSize
	for i := range class.Attributes {
		a := &class.Attributes[i]
		field, null := a.Missing, !a.HasMissing
		if i < count {
			null = hasNulls && datum[rowBitmapOffset+i/8]>>(i%8)&1 == 0
			if !null {
				field, at = storedField(env, datum, at, a)
			}
		}
		if !a.Dropped {
			visit(field, null)
		}
	}
}

// storedField reads the attribute that starts at or just after a position.
func storedField(env *eval.Env, datum string, at int, a *Attribute) (field string, end int) {
	if at < 0 || at >= len(datum) {
		panic(errDamagedRow)
	}
	if a.Length != heap.Varlena || datum[at] == 0 { // a short varlena is not aligned
		at = min(stored.Align(at+stored.HeaderSize, int(a.Align))-stored.HeaderSize, len(datum))
	}
	size := int(a.Length)
	if a.Length == heap.Varlena {
		field, size = toast.Inline(env, datum[at:])
	} else if at+size <= len(datum) {
		field = datum[at : at+size]
	}
	if size == 0 || at+size > len(datum) {
		panic(errDamagedRow)
	}
	return field, at + size
}
