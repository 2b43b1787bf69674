package join

import "github.com/pgspecialize/specialize/runtime/internal/operators/exec"

// RunAgain is Run for a join that is probed many times and returns no build row
// by itself. Only the first call runs build, and the operator lasts until Release.
func (o *Operator) RunAgain(r *exec.Run, build, probe func(), start func(*exec.Worker) Consumer) {
	if !o.built {
		build()
		o.seal(r)
		o.built = true
	}
	probe()
	if !o.spilled {
		return
	}
	o.endBatches(r)
	o.joinSpilled(r, start)
	for _, p := range o.parts {
		p.probe.Close()
		p.probe, p.Deferring = p.newProbePartitions(p.build, 0), true
	}
}
