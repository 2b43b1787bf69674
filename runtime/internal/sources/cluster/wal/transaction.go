package wal

import (
	"time"
)

// The kinds of record of the manager Transaction.
const (
	operationMask  = 0x70
	commit         = 0x00
	prepare        = 0x10
	abort          = 0x20
	commitPrepared = 0x30
	abortPrepared  = 0x40
)

// Outcome is the end of a transaction.
type Outcome struct {
	XID       uint32
	Committed bool
	Time      time.Time
	Children  Fields // the ids of its subtransactions
	Dropped   Fields // the locators of the files that go with it
}

// Prepares reports whether a record prepares a transaction.
func (h *Header) Prepares() bool { return h.Manager == Transaction && h.Info&operationMask == prepare }

// Prepared returns the transaction that a record prepares, or zero. It raises its errors.
func (h *Header) Prepared() uint32 {
	if !h.Prepares() {
		return 0
	}
	main := h.Main
	main.Long() // a magic number and a length
	return main.Word()
}

// EndsTransaction reports whether a record has an Outcome.
func (h *Header) EndsTransaction() bool {
	return h.Manager == Transaction && h.Info&operationMask <= abortPrepared && h.Info&operationMask != prepare
}

// Outcome reads a record that ends a transaction. It raises its errors.
func (h *Header) Outcome(major int) Outcome {
	const hasParts = 0x80
	const database, children, files, invalidations, twoPhase, statistics = 0x01, 0x02, 0x04, 0x08, 0x10, 0x100
	main, operation := h.Main, h.Info&operationMask
	o := Outcome{XID: h.XID, Committed: operation == commit || operation == commitPrepared, Time: main.Time()}
	if h.Info&hasParts == 0 {
		return o
	}
	parts := main.Word()
	array := func(part uint32, itemSize int) Fields {
		if parts&part == 0 {
			return nil
		}
		return main.Array(itemSize)
	}
	if parts&database != 0 {
		main.Long()
	}
	o.Children, o.Dropped = array(children, 4), array(files, 12)
	if parts&twoPhase != 0 {
		if major < 18 {
			array(statistics, 12)
		} else {
			array(statistics, 16)
		}
		array(invalidations, 16)
		o.XID = main.Word()
	}
	return o
}
