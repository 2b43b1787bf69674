// Package prism runs Beam's Prism on the loopback interface only, and sees to
// it that a job that loses a worker fails.
package prism

import (
	"context"
	"errors"
	"math"
	"net"
	"strconv"
	"sync"
	"time"

	fnpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/fnexecution_v1"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/util/grpcx"
	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"
)

// Server is a job server.
type Server struct {
	endpoint string
	grpc     *grpc.Server
	workers  sync.Map // those of the running jobs, by ID

	stopping context.Context
	stop     context.CancelFunc
	busy     sync.RWMutex // each running job holds it for reading
}

// Start serves jobs at a port, or with zero at a free one.
func Start(port uint16) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return nil, err
	}
	s := &Server{endpoint: listener.Addr().String()}
	s.stopping, s.stop = context.WithCancel(context.Background())
	s.grpc = grpc.NewServer(grpc.StreamInterceptor(s.watch),
		// These are Prism's own.
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 20 * time.Second, PermitWithoutStream: true}))
	if err := assemble(listener, s.grpc, s.execute); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	fnpb.RegisterBeamFnExternalWorkerPoolServer(s.grpc, relay{server: s})
	go s.grpc.Serve(listener) //nolint:errcheck // clients see its failure
	return s, nil
}

// Endpoint returns the server's address.
func (s *Server) Endpoint() string { return s.endpoint }

// Stop fails the jobs that are running, and waits until their workers have been stopped.
func (s *Server) Stop() {
	s.stop()
	s.busy.Lock()
	defer s.busy.Unlock()
	s.grpc.Stop()
}

func (s *Server) execute(j *job, run func()) {
	s.busy.RLock()
	defer s.busy.RUnlock()
	abandon := func() { j.fail("Prism was stopped") }
	if s.stopping.Err() != nil {
		abandon()
		return
	}
	defer context.AfterFunc(s.stopping, abandon)()
	for name, environment := range j.environments {
		s.workers.Store(j.workerID(name), worker{j, j.takeOver(environment, s.endpoint)})
		defer s.workers.Delete(j.workerID(name))
	}
	run()
	j.keepers.Wait()
}

type worker struct {
	job  *job
	keep keeper
}

func (s *Server) worker(id string) (worker, bool) {
	found, _ := s.workers.Load(id)
	w, ok := found.(worker)
	return w, ok
}

func (s *Server) watch(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	workerID, _ := grpcx.ReadWorkerID(stream.Context()) // clients have none
	if w, ok := s.worker(workerID); ok {
		stream = workerStream{stream, w.job}
	}
	return handle(service, stream)
}
