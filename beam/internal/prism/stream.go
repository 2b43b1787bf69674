package prism

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// workerStream fails a job if a stream from one of its workers breaks. Prism itself may wait for that worker for ever.
type workerStream struct {
	grpc.ServerStream
	job *job
}

// Context does not end with the stream, so that Prism learns of a break from RecvMsg, after the job has its error.
func (s workerStream) Context() context.Context {
	return context.WithoutCancel(s.ServerStream.Context())
}

func (s workerStream) RecvMsg(message any) error {
	err := s.ServerStream.RecvMsg(message)
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case status.Code(err) == codes.Canceled:
		s.job.loseWorker()
	default:
		s.job.fail("cannot read from a worker: %w", err)
	}
	return status.Error(codes.Canceled, err.Error()) // Prism panics at any other code
}
