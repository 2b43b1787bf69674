package prism

import (
	"context"
	"errors"
	"io"
	"strings"

	fnpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/fnexecution_v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// workerStream is one of a worker's streams, as Prism sees it. It mends two things.
//
// A stream that breaks fails its job: Prism itself may wait for the worker for ever.
// And the IDs of metrics get a prefix: each worker numbers its own, while Prism keeps one table for all.
type workerStream struct {
	grpc.ServerStream
	job    *job
	prefix string
}

// Context does not end with the stream, so that Prism learns of a break from RecvMsg, after the job has its error.
func (s workerStream) Context() context.Context {
	return context.WithoutCancel(s.ServerStream.Context())
}

func (s workerStream) RecvMsg(message any) error {
	err := s.ServerStream.RecvMsg(message)
	switch {
	case err == nil:
		if response, ok := message.(*fnpb.InstructionResponse); ok {
			s.prefixMetrics(response)
		}
		return nil
	case errors.Is(err, io.EOF):
		return err
	case status.Code(err) == codes.Canceled:
		s.job.loseWorker()
	default:
		s.job.fail("cannot read from a worker: %w", err)
	}
	return status.Error(codes.Canceled, err.Error()) // Prism panics at any other code
}

func (s workerStream) prefixMetrics(response *fnpb.InstructionResponse) {
	if bundle := response.GetProcessBundle(); bundle != nil {
		bundle.MonitoringData = withPrefix(s.prefix, bundle.GetMonitoringData())
	}
	if progress := response.GetProcessBundleProgress(); progress != nil {
		progress.MonitoringData = withPrefix(s.prefix, progress.GetMonitoringData())
	}
	if metadata := response.GetMonitoringInfos(); metadata != nil {
		metadata.MonitoringInfo = withPrefix(s.prefix, metadata.GetMonitoringInfo())
	}
}

func withPrefix[V any](prefix string, byID map[string]V) map[string]V {
	prefixed := make(map[string]V, len(byID))
	for id, value := range byID {
		prefixed[prefix+id] = value
	}
	return prefixed
}

func (s workerStream) SendMsg(message any) error {
	request, _ := message.(*fnpb.InstructionRequest)
	ids := request.GetMonitoringInfos().GetMonitoringInfoId()
	for i, id := range ids {
		ids[i] = strings.TrimPrefix(id, s.prefix)
	}
	return s.ServerStream.SendMsg(message)
}
