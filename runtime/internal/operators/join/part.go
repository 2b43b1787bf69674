package join

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// spareBlocks are for reading and writing spill files, and for rounding.
const spareBlocks = 6

// Outcome is what a probe row has found so far. A later one is stronger.
type Outcome uint8

// The outcomes.
const (
	NoMatch Outcome = iota
	Unknown         // a comparison was NULL
	Matched
)

// Part is one worker's part in a join.
type Part struct {
	lookup
	dense
	// Deferring is set while probe rows must be given to Defer.
	Deferring bool
	// NullKey is set by whoever builds, if a row had one, and then known to all.
	NullKey bool
	// Rows is how many were added, and after the build, by all workers.
	Rows int

	earlier Outcome // of the current probe row, in earlier passes
	final   bool    // whether this is the last pass
	failure error   // of the build

	keys         keyRange
	expected     expected
	batch        batch
	records      record.Arena
	build, probe *spill.Partitions
	op           *Operator
	account      memory.Account
	limit        int
	_            [64]byte // keeps the next worker's counters off this cache line
}

// Add returns room for a build record, to be filled before the next call.
func (p *Part) Add(hash uint64, size int) unsafe.Pointer {
	p.Rows++
	if p.build == nil && !p.records.Fits(size) {
		p.setLimit()
		// A quarter is kept for the partitions that the records would move to.
		if p.wouldHold(p.Rows, size) <= p.limit*3/4 {
			p.records.Grow(&p.account, size)
		} else {
			p.partitionBuild()
		}
	}
	if p.build != nil {
		return p.build.AllocWithin(p.limit, hash, size)
	}
	return p.records.Bump(size)
}

func (p *Part) setLimit() {
	if p.limit == 0 {
		p.limit = p.op.grant.PerWorker() - spareBlocks*p.account.BlockSize
	}
}

// wouldHold returns the memory in use after another block is filled and linked.
func (p *Part) wouldHold(rows, size int) int {
	return p.account.Held + p.account.Rounded(record.BlockHeader+size) + overhead*(rows+p.account.BlockSize/p.op.Build.Size)
}

func (p *Part) newBuildPartitions(shift uint) *spill.Partitions {
	return spill.NewPartitions(&p.op.Build, &p.account, &p.op.grant.Files, shift, spill.Fanout(p.limit/4, p.account.BlockSize))
}

// newProbePartitions follows the build side, since the limit may have shrunk since that was divided.
func (p *Part) newProbePartitions(build *spill.Partitions, shift uint) *spill.Partitions {
	return spill.NewPartitions(&p.op.Probe, &p.account, &p.op.grant.Files, shift, build.Len())
}

func (p *Part) partitionBuild() {
	p.build = p.newBuildPartitions(0)
	p.records.Drain(&p.account, func(block []byte) {
		p.op.Build.Each(block[record.BlockHeader:], p.copyTo(p.build, &p.op.Build))
	})
}

func (p *Part) copyTo(parts *spill.Partitions, layout *record.Layout) func(unsafe.Pointer) {
	return func(rec unsafe.Pointer) {
		bytes := layout.Bytes(rec)
		copy(record.Bytes(parts.AllocWithin(p.limit, LinkOf(layout, rec).hash, len(bytes)), len(bytes)), bytes)
	}
}

// Defer returns room for a probe record, to be filled before the next call.
// A Dense join takes the leading key for its hash.
func (p *Part) Defer(hash uint64, size int) unsafe.Pointer {
	if p.batch.active {
		return p.park(hash, size)
	}
	fault.Check(p.failure)
	return p.probe.AllocWithin(p.limit, hash, size)
}

// Earlier returns what the current probe row found in earlier passes.
func (p *Part) Earlier() Outcome { return p.earlier }

// Settled reports whether an outcome is final. If not, it keeps it for the next pass.
func (p *Part) Settled(outcome Outcome) bool {
	if !p.final {
		p.earlier = outcome
	}
	return p.final
}
