package cluster

import (
	"encoding/binary"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// systemField says where a relation's tuples have a system column.
func (s *snapshot) systemField(class *syscat.Class, field int, name string) heap.SystemField {
	f := heap.SystemField{Field: field}
	switch name {
	case "ctid":
		f.IsPlace = true
	case "xmin":
		f.HeaderOffset = heap.XminOffset
	case "xmax":
		f.HeaderOffset = heap.XmaxOffset
	case "cmin", "cmax":
		f.HeaderOffset = heap.CommandOffset
	case "tableoid":
		f.Constant = string(binary.LittleEndian.AppendUint32(nil, class.OID))
	case table.NameColumn:
		f.Constant = (&eval.Env{Settings: s.catalog.Settings}).Encode(class.Name.String())
	default:
		fault.Check(fmt.Errorf("%s has no system column %q", class.Name, name))
	}
	return f
}
