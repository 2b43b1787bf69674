package join

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/exec"
	"github.com/pgspecialize/specialize/runtime/internal/spill"
)

// sides is both inputs of a join on disk, partitioned alike.
type sides struct{ build, probe []*spill.Partitions }

// spilledJoin is one worker's way through the partitions.
type spilledJoin struct {
	*Part
	run      *exec.Run
	consumer Consumer
}

func (j *spilledJoin) drain(all []*spill.Partitions, i int, visit func(unsafe.Pointer)) {
	for _, parts := range all {
		parts.Drain(i, &j.account, visit)
	}
}

// join joins one partition. parentSize is that of the partition it came from.
func (j *spilledJoin) join(from sides, i int, parentSize int64) {
	j.run.Check()
	var size int64
	for _, parts := range from.build {
		size += parts.OnDisk(i).Bytes
	}
	shift := from.build[0].NextShift()
	fits := size+size/int64(j.op.Build.Size)*overhead <= int64(j.limit)*7/8
	if fits || shift >= spill.UsableBits || size > parentSize/4*3 {
		j.joinInPasses(from, i)
		return
	}
	build, probe := j.newPartitions(&j.op.Build, shift), j.newPartitions(&j.op.Probe, shift)
	defer build.Close()
	defer probe.Close()
	j.drain(from.build, i, j.copyTo(build, &j.op.Build))
	build.Spill()
	j.drain(from.probe, i, j.copyTo(probe, &j.op.Probe))
	probe.Spill()
	for child := range build.Len() {
		j.join(sides{[]*spill.Partitions{build}, []*spill.Partitions{probe}}, child, size)
	}
}

// joinInPasses joins as many build records as fit with all the probe records,
// until none is left. One pass is the usual case.
func (j *spilledJoin) joinInPasses(from sides, i int) {
	probes := func(visit func(unsafe.Pointer)) { j.drain(from.probe, i, visit) }
	loaded, largest := 0, 0
	for _, parts := range from.probe {
		largest = max(largest, parts.OnDisk(i).Largest-j.account.BlockSize)
	}
	// A pass may be reading one huge probe record while it writes another.
	limit := max(j.limit-2*largest, j.limit/4)
	j.drain(from.build, i, func(rec unsafe.Pointer) {
		bytes := j.op.Build.Bytes(rec)
		if loaded > 0 && !j.records.Fits(len(bytes)) && j.wouldHold(loaded, len(bytes)) > limit {
			probes, loaded = j.passAndKeep(loaded, probes), 0
		}
		j.records.Append(&j.account, bytes)
		loaded++
	})
	j.pass(loaded, probes, nil)
}

// passAndKeep is a pass that writes the probe records again, with their
// outcomes, and returns the way to read them.
func (j *spilledJoin) passAndKeep(loaded int, probes func(func(unsafe.Pointer))) func(func(unsafe.Pointer)) {
	kept := spill.NewPartitions(&j.op.Probe, &j.account, &j.op.grant.Files, 0, 1)
	writer := kept.Writer(0)
	j.pass(loaded, probes, func(rec unsafe.Pointer) {
		LinkOf(&j.op.Probe, rec).next = uint64(j.earlier)
		writer.Write(&j.op.Probe, rec)
	})
	writer.Flush()
	j.run.Disk.Batches.Add(1)
	return func(visit func(unsafe.Pointer)) {
		defer kept.Close()
		kept.Drain(0, &j.account, visit)
	}
}

// pass probes the loaded records. keep is nil in the last pass.
func (j *spilledJoin) pass(loaded int, probes func(func(unsafe.Pointer)), keep func(unsafe.Pointer)) {
	j.lookup, j.final = newLookup(&j.account, loaded, false), keep == nil
	defer j.free(&j.account)
	j.records.Each(&j.op.Build, func(rec unsafe.Pointer) { j.insert(&j.op.Build, rec) })
	probes(func(rec unsafe.Pointer) {
		j.run.Check()
		j.earlier = Outcome(LinkOf(&j.op.Probe, rec).next)
		if j.consumer.Resume(rec); keep != nil {
			keep(rec)
		}
	})
	if j.consumer.Visit != nil {
		j.records.Each(&j.op.Build, j.consumer.Visit)
	}
	j.records.Free(&j.account)
}
