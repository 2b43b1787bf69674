// Package submit runs a pipeline where Beam's flags say.
package submit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"

	"github.com/pgspecialize/specialize/beam/internal/failure"
	"github.com/pgspecialize/specialize/beam/internal/prism"
)

// Runner returns the short name of --runner, such as flink for FlinkRunner.
func Runner() string {
	return cmp.Or(strings.TrimSuffix(strings.ToLower(*runners.Runner), "runner"), "prism")
}

// UsesJobServer reports whether the runner takes jobs at an --endpoint.
func UsesJobServer() bool {
	switch Runner() {
	case "prism", "flink", "spark", "universal", "portable":
		return true
	}
	return false
}

// Run runs a pipeline to its end. If a task fails, the error is just that task's.
func Run(ctx context.Context, pipeline *beam.Pipeline) (err error) {
	if !beam.Initialized() {
		return errors.New("call flag.Parse and beam.Init before running a pipeline")
	}
	defer func() {
		// That is how Beam refuses the values of some flags.
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%v", refusal)
		}
	}()
	if !UsesJobServer() {
		_, err := beam.Run(ctx, *runners.Runner, pipeline)
		return failure.Extract(err)
	}
	endpoint := *jobopts.Endpoint
	if endpoint == "" {
		if Runner() != "prism" {
			return fmt.Errorf("--runner=%s needs the --endpoint of its job server", *runners.Runner)
		}
		server, err := prism.Start(0)
		if err != nil {
			return err
		}
		defer server.Stop()
		endpoint = server.Endpoint()
	}
	return failure.Extract(runAt(ctx, endpoint, pipeline))
}
