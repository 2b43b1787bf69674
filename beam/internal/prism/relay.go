package prism

import (
	"context"
	"errors"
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

// relay stands between Prism and the pools that start its workers, because Prism panics if one does not answer.
type relay struct {
	fnpb.UnimplementedBeamFnExternalWorkerPoolServer
	server *Server
}

// poolParam is the parameter of a request that holds the address of the real pool.
const poolParam = "specialize_pool"

// stopTimeout bounds the wait for a pool to stop a worker.
const stopTimeout = 5 * time.Second

// relayThrough has Prism ask the relay at endpoint in place of an environment's pool, if it has one.
func relayThrough(endpoint string, environment *pipepb.Environment) {
	var pool pipepb.ExternalPayload
	if environment.GetUrn() != graphx.URNEnvExternal || proto.Unmarshal(environment.GetPayload(), &pool) != nil {
		return
	}
	proto.Merge(&pool, &pipepb.ExternalPayload{
		Endpoint: &pipepb.ApiServiceDescriptor{Url: endpoint},
		Params:   map[string]string{poolParam: pool.GetEndpoint().GetUrl()},
	})
	environment.Payload = protox.MustEncode(&pool)
}

// StartWorker never fails: the job does.
func (r relay) StartWorker(_ context.Context, request *fnpb.StartWorkerRequest) (*fnpb.StartWorkerResponse, error) {
	if j, ok := r.server.jobOf(request.GetWorkerId()); ok {
		address := request.GetParams()[poolParam]
		delete(request.GetParams(), poolParam)
		go func() {
			if err := keepWorker(j, address, request); err != nil {
				j.fail("cannot start a worker at %s: %s", address, status.Convert(err).Message())
			}
		}()
	}
	return &fnpb.StartWorkerResponse{}, nil
}

// keepWorker has a pool run a worker for as long as its job runs.
func keepWorker(j *job, address string, request *fnpb.StartWorkerRequest) error {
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
