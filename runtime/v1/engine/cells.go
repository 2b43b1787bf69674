package engine

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/agg"
)

const noCell = agg.NoCell

// Cell returns v if it is below domain, and otherwise a number that no array has.
func Cell(v, domain uint) uint {
	if v < domain {
		return v
	}
	return noCell
}

// CharCell is Cell for a single ASCII character.
func CharCell(s string) uint {
	if len(s) == 1 && s[0] < 128 {
		return uint(s[0])
	}
	return noCell
}

// GroupInCell returns the group that SetCell noted, or nil.
func GroupInCell[G any](t *Groups, cell uint) *G { return (*G)(t.Cell(cell)) }

// SetCell notes the group of a cell, if the table has that cell and the group stays in place.
func SetCell[G any](t *Groups, cell uint, group *G) { t.SetCell(cell, unsafe.Pointer(group)) }

// LastGroup returns the group that SetLast noted, or nil.
func LastGroup[G any](t *Groups) *G { return (*G)(t.Last()) }

// SetLast notes the group of the current row.
func SetLast[G any](t *Groups, group *G) { t.SetLast(unsafe.Pointer(group)) }
