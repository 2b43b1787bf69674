// Package xact looks up how transactions ended, in pg_xact and pg_multixact.
package xact

import (
	"cmp"
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Status is one goroutine's heap.Transactions. It holds at most 50 kB and three files.
type Status struct {
	control                   control.Counters
	logged                    *Logged
	replayed                  bool
	commits, offsets, members log
}

// New returns the status of the transactions in a data directory, whose files are complete up
// to some counters. What came later is logged, which is nil if nothing did.
func New(dir files.Path, counters control.Counters, logged *Logged) *Status {
	return &Status{
		control: counters, logged: cmp.Or(logged, new(Logged)), replayed: logged != nil,
		commits: log{dir: dir.Join("pg_xact")},
		offsets: log{dir: dir.Join("pg_multixact", "offsets")},
		members: log{dir: dir.Join("pg_multixact", "members")},
	}
}

// Close closes any file that is open.
func (s *Status) Close() {
	s.commits.close()
	s.offsets.close()
	s.members.close()
}

// within reports whether id is in a range that may wrap around.
func within(id, oldest, next uint32) bool { return id-oldest < next-oldest }

// Committed implements heap.Transactions. A transaction that never ended, or is
// prepared, has not committed.
func (s *Status) Committed(xid uint32) bool {
	const firstNormal, committed = 3, 1
	if xid < firstNormal {
		return xid != 0
	}
	if committed, known := s.logged.outcome(xid); known {
		return committed
	}
	if !within(xid, s.control.OldestXID, s.control.NextXID) {
		if s.replayed && xid/xidsPerPage == s.control.NextXID/xidsPerPage {
			return false
		}
		panic(fault.Newf(fault.DataCorrupted, "damaged tuple: transaction %d is not between %d and %d",
			xid, s.control.OldestXID, s.control.NextXID))
	}
	return s.commits.at(int64(xid / 4))[0]>>(xid%4*2)&3 == committed
}

const firstUpdateMode = 4 // lower modes only lock

// UpdateCommitted implements heap.Transactions.
func (s *Status) UpdateCommitted(multixact uint32) bool {
	if updater, ok := s.logged.updaters[multixact]; ok {
		return s.Committed(updater)
	}
	from, to := s.memberRange(multixact)
	for member := from; member != to; member++ {
		if xid, mode := s.member(member); xid != 0 && mode >= firstUpdateMode {
			return s.Committed(xid)
		}
	}
	return false
}

func (s *Status) memberRange(multixact uint32) (from, to uint32) {
	if multixact == 0 || !within(multixact, s.control.OldestMulti, s.control.NextMulti) {
		panic(fault.Newf(fault.DataCorrupted, "damaged tuple: multixact %d is not between %d and %d",
			multixact, s.control.OldestMulti, s.control.NextMulti))
	}
	from, to = s.firstMember(multixact), s.control.NextMultiOffset
	next := max(multixact+1, 1) // ids skip zero
	isLast := next == max(s.control.NextMulti, 1)
	if !isLast {
		to = s.firstMember(next)
	}
	if from == 0 || to == 0 && !isLast || int32(to-from) <= 0 {
		panic(fault.Newf(fault.DataCorrupted, "%s is damaged at multixact %d", s.offsets.dir, multixact))
	}
	return from, to
}

func (s *Status) firstMember(multixact uint32) uint32 {
	if offset, ok := s.logged.offsets[multixact]; ok {
		return offset
	}
	return binary.LittleEndian.Uint32(s.offsets.at(4 * int64(multixact)))
}

// member reads one member. They are stored in groups: four modes, then four ids.
func (s *Status) member(number uint32) (xid uint32, mode byte) {
	const groupSize = 4 + 4*4
	const groupsPerPage = heap.PageSize / groupSize
	group, index := int64(number/4), int64(number%4)
	start := group/groupsPerPage*heap.PageSize + group%groupsPerPage*groupSize
	mode = s.members.at(start + index)[0]
	return binary.LittleEndian.Uint32(s.members.at(start + 4 + 4*index)), mode
}
