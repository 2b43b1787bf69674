package heap

import "github.com/pgspecialize/specialize/runtime/internal/fault"

// Transactions knows how transactions ended. Its methods raise their errors.
type Transactions interface {
	Committed(xid uint32) bool
	// UpdateCommitted reports whether a multixact has an updater that committed.
	UpdateCommitted(multixact uint32) bool
}

const (
	xminOffset = 0
	xmaxOffset = 4
	frozenXID  = 2
)

// The bits of a tuple's infomask that bear on visibility.
const (
	keyShareLock  = 0x0010
	exclusiveLock = 0x0040
	lockOnly      = 0x0080
	xminCommitted = 0x0100
	xminInvalid   = 0x0200
	xmaxCommitted = 0x0400
	xmaxInvalid   = 0x0800
	xmaxIsMulti   = 0x1000
	moved         = 0xc000
)

// visibility decides which tuples exist, in a cluster where nothing is running.
type visibility struct {
	transactions  Transactions
	lastCommitted uint32 // neighbours were usually written together
}

func (v *visibility) committed(xid uint32) bool {
	if xid != v.lastCommitted && !v.transactions.Committed(xid) {
		return false
	}
	v.lastCommitted = xid
	return true
}

func (v *visibility) isVisible(t Tuple) bool {
	hints := uint16(t.Int16(infomaskOffset))
	if hints&xminCommitted == 0 {
		if hints&xminInvalid != 0 {
			return false
		}
		if hints&moved != 0 {
			panic(fault.Newf(fault.FeatureNotSupported,
				"a tuple is damaged, or was moved by VACUUM FULL before PostgreSQL 9.0: vacuum the table on a server"))
		}
		if !v.committed(uint32(t.Int32(xminOffset))) {
			return false
		}
	}
	xmax := uint32(t.Int32(xmaxOffset))
	switch {
	case hints&(xmaxInvalid|lockOnly) != 0, hints&(xmaxIsMulti|exclusiveLock|keyShareLock) == exclusiveLock:
		return true
	case hints&xmaxIsMulti != 0:
		return !v.transactions.UpdateCommitted(xmax)
	}
	return hints&xmaxCommitted == 0 && !v.committed(xmax)
}
