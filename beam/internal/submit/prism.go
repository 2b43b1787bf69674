package submit

import (
	"regexp"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/graphx"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/util/protox"
	pipepb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/pipeline_v1"
	"google.golang.org/protobuf/proto"
)

// taskName matches the DoFns that run tasks. Each reads a GroupByKey, and has a side input.
var taskName = regexp.MustCompile(`/(steps\.runStep|pgbeam\.deliverRows|job\.writeResult)\b`)

// SuitPrism steers those DoFns around two faults in Prism's scheduler. What they compute stays the same.
func SuitPrism(graph *pipepb.Pipeline) error {
	const mainInput = "i0"
	parts := graph.GetComponents()
	grouped := map[string]*pipepb.PCollection{} // the input of each GroupByKey, by its output
	for _, t := range parts.GetTransforms() {
		if t.GetSpec().GetUrn() == graphx.URNGBK {
			grouped[t.GetOutputs()["i0"]] = parts.GetPcollections()[t.GetInputs()[mainInput]]
		}
	}
	for _, t := range parts.GetTransforms() {
		if pairs := grouped[t.GetInputs()[mainInput]]; pairs != nil && taskName.MatchString(t.GetUniqueName()) {
			keepEarliestTime(parts, pairs)
			key := parts.GetCoders()[pairs.GetCoderId()].GetComponentCoderIds()[0]
			if err := declareState(t, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepEarliestTime holds the watermarks after a GroupByKey at their start until each stage is done. They
// would wait at the end of the global window, where Prism may take a side input for whole before it is.
func keepEarliestTime(parts *pipepb.Components, pairs *pipepb.PCollection) {
	const name = "earliest"
	strategy := proto.CloneOf(parts.GetWindowingStrategies()[pairs.GetWindowingStrategyId()])
	strategy.OutputTime = pipepb.OutputTime_EARLIEST_IN_PANE
	parts.WindowingStrategies[name], pairs.WindowingStrategyId = strategy, name
}

// declareState gives a DoFn state that it never uses. While one with a side input
// and no state is at work, Prism's scheduler spins, and takes a core from it.
func declareState(t *pipepb.PTransform, coder string) error {
	var parDo pipepb.ParDoPayload
	if err := proto.Unmarshal(t.GetSpec().GetPayload(), &parDo); err != nil {
		return err
	}
	parDo.StateSpecs = map[string]*pipepb.StateSpec{"unused": {
		Spec:     &pipepb.StateSpec_BagSpec{BagSpec: &pipepb.BagStateSpec{ElementCoderId: coder}},
		Protocol: &pipepb.FunctionSpec{Urn: graphx.URNBagUserState},
	}}
	t.Spec.Payload = protox.MustEncode(&parDo)
	return nil
}
