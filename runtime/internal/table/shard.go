package table

import "context"

// This file holds what a source tells of itself so that it can be one of many shards.

// Part is one of Count shares of a table, numbered from zero. The zero value is the whole table.
type Part struct{ Index, Count int }

// Divider is a Snapshot whose scans heed Request.Part.
type Divider interface {
	// DivisibleBytes returns the size of a table with its descendants, or zero if it cannot be divided.
	DivisibleBytes(ctx context.Context, name Name) (int64, error)
}

// DivisibleBytes is that of a Divider, and zero for any other snapshot.
func DivisibleBytes(ctx context.Context, snapshot Snapshot, name Name) (int64, error) {
	if divider, ok := snapshot.(Divider); ok {
		return divider.DivisibleBytes(ctx, name)
	}
	return 0, nil
}

// Stamp says what it would give to open a snapshot's source again. The zero value says that this cannot be done.
type Stamp struct {
	// Content is equal for two snapshots only if they are of the same database at the same place,
	// and unless that is Moving, have the same rows.
	Content string
	// Moving is set for a source that is expected to change, as a live server is.
	Moving bool
}

// Stamped is a Snapshot that has a Stamp.
type Stamped interface{ Stamp() Stamp }

// StampOf returns that of a Stamped, and the zero value for any other snapshot.
func StampOf(snapshot Snapshot) Stamp {
	if stamped, ok := snapshot.(Stamped); ok {
		return stamped.Stamp()
	}
	return Stamp{}
}
