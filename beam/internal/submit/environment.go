package submit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/graphx"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/xlangx"
	pipepb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/pipeline_v1"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
)

// environmentKind is a value of --environment_type: how a runner gets its workers.
type environmentKind string

const (
	loopback environmentKind = "LOOPBACK" // in this process
	external environmentKind = "EXTERNAL" // from pools that are running
	process  environmentKind = "PROCESS"  // by running a command
	docker   environmentKind = "DOCKER"
)

func chosenKind() environmentKind {
	switch {
	case *jobopts.EnvironmentType != "":
		return environmentKind(strings.ToUpper(*jobopts.EnvironmentType))
	case Runner() == "prism":
		return loopback
	}
	return docker
}

// InContainers reports whether workers run in containers, and so need a program for Linux.
func InContainers() bool { return chosenKind() == docker }

// environments returns one environment, or one for each pool. own is the address of this process's.
func (k environmentKind) environments(ctx context.Context, own string) (made []*pipepb.Environment, _ error) {
	urn, configs := graphx.URNEnvExternal, []string{*jobopts.EnvironmentConfig}
	switch k {
	case loopback:
		configs = []string{own}
	case external:
		configs = strings.Split(*jobopts.EnvironmentConfig, ",")
	case process:
		urn = graphx.URNEnvProcess
	case docker:
		urn, configs = graphx.URNEnvDocker, []string{jobopts.GetEnvironmentConfig(ctx)}
	default:
		return nil, errors.New("--environment_type must be LOOPBACK, EXTERNAL, PROCESS or DOCKER")
	}
	for _, config := range configs {
		if config == "" {
			return nil, fmt.Errorf("--environment_type=%s needs an --environment_config", k)
		}
		environment, err := graphx.CreateEnvironment(ctx, urn, func(context.Context) string { return config })
		if err != nil {
			return nil, err
		}
		if !k.takesProgram() {
			environment.Dependencies = nil
		}
		made = append(made, environment)
	}
	return made, nil
}

// takesProgram reports whether the runner must be given the program that its workers run.
func (k environmentKind) takesProgram() bool {
	return k == docker || k != loopback && *jobopts.WorkerBinary != ""
}

// model returns a pipeline as a job server takes it. Prism gives an environment
// only one worker, so the DoFns are dealt out among the environments.
func model(ctx context.Context, pipeline *beam.Pipeline, environments []*pipepb.Environment) (*pipepb.Pipeline, error) {
	edges, _, err := pipeline.Build()
	if err != nil {
		return nil, err
	}
	xlangx.ResolveArtifacts(ctx, edges, nil)
	graph, err := graphx.Marshal(edges, &graphx.Options{Environment: environments[0], PipelineResourceHints: jobopts.GetPipelineResourceHints()})
	if err != nil {
		return nil, err
	}
	const first = "go" // as Beam names it
	names := []string{first}
	for i, environment := range environments[1:] {
		names = append(names, first+strconv.Itoa(i+2))
		environment.Dependencies = nil
		graph.Components.Environments[names[i+1]] = environment
	}
	transforms := graph.GetComponents().GetTransforms()
	// The IDs end in serial numbers.
	inOrder := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
	dealt := 0
	for _, id := range slices.SortedFunc(maps.Keys(transforms), inOrder) {
		if t := transforms[id]; t.GetEnvironmentId() == first && t.GetSpec().GetUrn() == graphx.URNParDo {
			t.EnvironmentId = names[dealt%len(names)]
			dealt++
		}
	}
	return graph, nil
}
