package join

import (
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// sides is both inputs of a join on disk, partitioned alike.
type sides struct{ build, probe []*spill.Partitions }

// spilledJoin is one worker's way through the partitions.
type spilledJoin struct {
	*Part
	run      *exec.Run
	consumer Consumer
}

// each visits the records of a partition, and leaves them for another round.
func (j *spilledJoin) each(all []*spill.Partitions, i int, layout *record.Layout, visit func(unsafe.Pointer)) {
	for _, parts := range all {
		parts.EachOnDisk(i, &j.account, func(block []byte) { layout.Each(block[record.BlockHeader:], visit) })
	}
}

// join joins one partition. parentSize is that of the partition it came from.
func (j *spilledJoin) join(from sides, i int, parentSize int64) {
	j.run.Check()
	if j.consumer.Visit == nil && !slices.ContainsFunc(from.probe, func(p *spill.Partitions) bool { return p.OnDisk(i).Bytes > 0 }) {
		return
	}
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
	build := j.newBuildPartitions(shift)
	probe := j.newProbePartitions(build, shift)
	defer build.Close()
	defer probe.Close()
	j.each(from.build, i, &j.op.Build, j.copyTo(build, &j.op.Build))
	build.Spill()
	j.each(from.probe, i, &j.op.Probe, j.copyTo(probe, &j.op.Probe))
	probe.Spill()
	for child := range build.Len() {
		j.join(sides{[]*spill.Partitions{build}, []*spill.Partitions{probe}}, child, size)
	}
}

// probeBlocks passes blocks of probe records to visit. It is called once.
type probeBlocks func(visit func(block []byte))

// joinInPasses joins as many build records as fit with all the probe records,
// until none is left. One pass is the usual case.
func (j *spilledJoin) joinInPasses(from sides, i int) {
	probes := func(visit func([]byte)) {
		for _, parts := range from.probe {
			parts.EachOnDisk(i, &j.account, visit)
		}
	}
	loaded, largest := 0, 0
	for _, parts := range slices.Concat(from.build, from.probe) {
		largest = max(largest, parts.OnDisk(i).Largest)
	}
	// Each side's reader may come to a huge record while the memory is full.
	limit := max(j.limit-2*(largest-j.account.BlockSize), j.limit/4)
	j.each(from.build, i, &j.op.Build, func(rec unsafe.Pointer) {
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
func (j *spilledJoin) passAndKeep(loaded int, probes probeBlocks) probeBlocks {
	file := spill.File{Files: &j.op.grant.Files}
	var kept spill.Stream
	j.pass(loaded, probes, func(block []byte) { file.Append(&kept, block, j.account.BlockSize) })
	j.run.Disk.Batches.Add(1)
	return func(visit func([]byte)) {
		defer file.Close()
		file.Each(kept, &j.account, visit)
	}
}

// pass probes the loaded records. keep is nil in the last pass.
func (j *spilledJoin) pass(loaded int, probes probeBlocks, keep func(block []byte)) {
	j.lookup, j.final = newLookup(&j.account, loaded, false), keep == nil
	j.records.Each(&j.op.Build, func(rec unsafe.Pointer) { j.insert(LinkOf(&j.op.Build, rec), rec) })
	probes(func(block []byte) {
		j.op.Probe.Each(block[record.BlockHeader:], j.resume)
		if keep != nil {
			keep(block)
		}
	})
	if j.consumer.Visit != nil {
		j.records.Each(&j.op.Build, j.consumer.Visit)
	}
	j.records.Free(&j.account)
	j.free(&j.account)
}

func (j *spilledJoin) resume(rec unsafe.Pointer) {
	j.run.Check()
	link := LinkOf(&j.op.Probe, rec)
	j.earlier = Outcome(link.next)
	j.consumer.Resume(rec)
	link.next = uint64(j.earlier)
}
