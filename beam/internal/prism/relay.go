package prism

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/graphx"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/util/protox"
	fnpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/fnexecution_v1"
	pipepb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/pipeline_v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// relay is the pool that Prism asks for workers. Left to itself, Prism panics if
// a pool does not answer, and waits for ever if a command does not start.
type relay struct {
	fnpb.UnimplementedBeamFnExternalWorkerPoolServer
	server *Server
}

// keeper runs one worker for as long as its job runs, and fails the job if it cannot.
type keeper func(*fnpb.StartWorkerRequest)

// stopTimeout bounds the wait for a pool to stop a worker.
const stopTimeout = time.Second

// takeOver points an environment at the relay, and returns its keeper. It leaves containers to Prism, and returns nil.
func (j *job) takeOver(environment *pipepb.Environment, relay string) (keep keeper) {
	var pool pipepb.ExternalPayload
	var process pipepb.ProcessPayload
	switch urn, payload := environment.GetUrn(), environment.GetPayload(); {
	case urn == graphx.URNEnvExternal && proto.Unmarshal(payload, &pool) == nil:
		keep = func(request *fnpb.StartWorkerRequest) {
			address := pool.GetEndpoint().GetUrl()
			if err := j.keepInPool(address, request); err != nil {
				j.fail("cannot start a worker at %s: %s", address, status.Convert(err).Message())
			}
		}
	case urn == graphx.URNEnvProcess && proto.Unmarshal(payload, &process) == nil:
		keep = func(request *fnpb.StartWorkerRequest) { j.keepProcess(&process, request) }
	default:
		return nil
	}
	environment.Urn = graphx.URNEnvExternal
	environment.Payload = protox.MustEncode(&pipepb.ExternalPayload{Endpoint: &pipepb.ApiServiceDescriptor{Url: relay}, Params: pool.GetParams()})
	return keep
}

// StartWorker never fails: the job does.
func (r relay) StartWorker(_ context.Context, request *fnpb.StartWorkerRequest) (*fnpb.StartWorkerResponse, error) {
	if w, ok := r.server.worker(request.GetWorkerId()); ok && w.keep != nil {
		w.job.keepers.Go(func() { w.keep(request) })
	}
	return &fnpb.StartWorkerResponse{}, nil
}

func (j *job) keepInPool(address string, request *fnpb.StartWorkerRequest) error {
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithIdleTimeout(0))
	if err != nil {
		return err
	}
	defer conn.Close()
	pool := fnpb.NewBeamFnExternalWorkerPoolClient(conn)
	response, err := pool.StartWorker(j.ctx, request)
	if err != nil {
		return err
	} else if response.GetError() != "" {
		return errors.New(response.GetError())
	}
	// A worker may die before it has opened a stream to watch.
	if conn.WaitForStateChange(j.ctx, connectivity.Ready) {
		j.loseWorker()
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	_, err = pool.StopWorker(ctx, &fnpb.StopWorkerRequest{WorkerId: request.GetWorkerId()})
	return err
}

func (j *job) keepProcess(process *pipepb.ProcessPayload, request *fnpb.StartWorkerRequest) {
	cmd := exec.CommandContext(j.ctx, process.GetCommand(), "--id="+request.GetWorkerId(), "--provision_endpoint="+request.GetProvisionEndpoint().GetUrl())
	cmd.Env, cmd.Stderr = os.Environ(), os.Stderr
	for name, value := range process.GetEnv() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if err := cmd.Start(); err != nil {
		j.fail("cannot start a worker: %w", err)
		return
	}
	_ = cmd.Wait() // any end is too soon, unless the job's end caused it
	j.loseWorker()
}
