package submit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/harness"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/util/hooks"
	jobpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/jobmanagement_v1"
	pipepb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/pipeline_v1"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/extworker"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/runnerlib"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

// cancelTimeout is within the time that a program has to end after Ctrl-C.
const cancelTimeout = time.Second

// runAt is in place of Beam's universal.Execute, which leaves a temporary file
// behind, lets a job run on when ctx ends, and takes a cancelled job for a success.
func runAt(ctx context.Context, endpoint string, pipeline *beam.Pipeline) error {
	kind, own := chosenKind(), ""
	if kind == loopback {
		// The hook would send all this process's log to the runner, even after the job.
		hooks.DisableHook(harness.DefaultRemoteLoggingHook)
		pool, err := extworker.StartLoopback(ctx, 0)
		if err != nil {
			return err
		}
		defer pool.Stop(ctx) //nolint:errcheck // it is always nil
		own = pool.EnvironmentConfig(ctx)
	}
	environments, err := kind.environments(ctx, own)
	if err != nil {
		return err
	}
	graph, err := model(ctx, pipeline, environments)
	if err == nil && Runner() == "prism" {
		err = SuitPrism(graph)
	}
	if err != nil {
		return err
	}
	program := *jobopts.WorkerBinary
	if kind.takesProgram() {
		if program == "" {
			if program, err = runnerlib.BuildTempWorkerBinary(ctx, runnerlib.CompileOpts{}); err != nil {
				return err
			}
			defer os.Remove(program)
		}
		if err := runnerlib.UpdateGoEnvironmentWorker(program, graph); err != nil {
			return err
		}
	}
	conn, err := grpc.NewClient("passthrough:///"+endpoint, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return err
	}
	defer conn.Close()
	server := jobpb.NewJobServiceClient(conn)
	id, err := start(ctx, server, graph, program)
	if err == nil {
		err = await(ctx, server, id)
	}
	return cmp.Or(ctx.Err(), explain(endpoint, err))
}

func start(ctx context.Context, server jobpb.JobServiceClient, graph *pipepb.Pipeline, program string) (id string, err error) {
	prepared, artifacts, token, err := runnerlib.Prepare(ctx, server, graph, &runnerlib.JobOptions{
		Name: jobopts.GetJobName(), Experiments: jobopts.GetExperiments(),
		RetainDocker: *jobopts.RetainDockerContainers, Parallelism: *jobopts.Parallelism,
	})
	if err != nil {
		return "", err
	}
	if token, err = runnerlib.Stage(ctx, prepared, artifacts, program, token); err != nil {
		return "", err
	}
	// Without its ID, a job could not be cancelled.
	return runnerlib.Submit(context.WithoutCancel(ctx), server, prepared, token)
}

func await(ctx context.Context, server jobpb.JobServiceClient, id string) error {
	err := runnerlib.WaitForCompletion(ctx, server, id)
	if ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
		defer cancel()
		_, err = server.Cancel(ctx, &jobpb.CancelJobRequest{JobId: id})
		return err
	} else if err != nil {
		return err
	}
	last, err := server.GetState(ctx, &jobpb.GetJobStateRequest{JobId: id})
	if err == nil && last.GetState() != jobpb.JobState_DONE {
		return fmt.Errorf("job %s did not finish: its state is %s", id, last.GetState())
	}
	return err
}

// explain gives the failure of a call to the server without what Beam wraps it in.
func explain(endpoint string, err error) error {
	var call interface{ GRPCStatus() *status.Status }
	if errors.As(err, &call) {
		return fmt.Errorf("the job server at %s: %s", endpoint, call.GRPCStatus().Message())
	}
	return err
}
