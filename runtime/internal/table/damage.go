package table

import (
	"cmp"
	"context"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// DamageFinder is a Snapshot that hands out stored values without looking inside them.
type DamageFinder interface {
	// FindDamage reads again what has been scanned, checks each value in full,
	// and returns the error of the first that is damaged, with its place.
	FindDamage(ctx context.Context) error
}

// PlaceDamage returns err, or one with a place if it is about a stored value
// that was first looked into after its scan, as when it was sorted or printed.
func PlaceDamage(ctx context.Context, snapshot Snapshot, err error) error {
	cause, bare := err.(*fault.Error) //nolint:errorlint // one that is wrapped has its place
	if finder, ok := snapshot.(DamageFinder); ok && bare && cause.Code == fault.DataCorrupted {
		return cmp.Or(finder.FindDamage(ctx), err)
	}
	return err
}
