package s3

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// stallTimeout is how long a response may send nothing before it is asked for again.
const stallTimeout = 30 * time.Second

// stream reads a range of an object with one request, and with another from wherever that breaks off.
// The client itself retries a request that gets no response, or a status such as 503.
type stream struct {
	bucket      *bucket
	ctx         context.Context
	name        string
	info        files.Info
	offset, end int64

	body   io.ReadCloser
	cancel context.CancelFunc
}

// Stream implements files.Streamer.
func (b *bucket) Stream(name string, offset, size int64) (io.ReadCloser, error) {
	info, err := b.Stat(name)
	if err != nil {
		return nil, err
	}
	return &stream{bucket: b, ctx: b.demand.Context(), name: name, info: info, offset: offset, end: offset + min(size, info.Size-offset)}, nil
}

func (s *stream) request() error {
	var options minio.GetObjectOptions
	if s.info.Version != "" {
		_ = options.SetMatchETag(s.info.Version) // fails only for an empty one
	}
	options.Set("Range", fmt.Sprintf("bytes=%d-%d", s.offset, s.end-1))
	ctx, cancel := context.WithCancel(s.ctx)
	body, object, _, err := s.bucket.client.GetObject(ctx, s.bucket.name, s.bucket.key(s.name), options)
	if err != nil {
		cancel()
		return err
	}
	s.body, s.cancel = body, cancel
	switch {
	case object.ETag != s.info.Version && object.ETag != "" && s.info.Version != "":
		return errChanged
	case object.Size >= 0 && object.Size != s.end-s.offset:
		return fmt.Errorf("the server sent %d bytes for a range of %d", object.Size, s.end-s.offset)
	}
	return nil
}

func (s *stream) Read(p []byte) (int, error) {
	if s.offset >= s.end {
		return 0, io.EOF
	}
	for failures := 0; ; failures++ {
		if s.body == nil {
			if err := s.request(); err != nil {
				_ = s.Close() // never fails
				return 0, s.bucket.explain(s.name, err)
			}
		}
		stalled := time.AfterFunc(stallTimeout, s.cancel)
		n, err := s.body.Read(p[:min(int64(len(p)), s.end-s.offset)])
		stalled.Stop()
		if s.offset += int64(n); err != nil {
			_ = s.Close() // never fails
		}
		if n > 0 || err == nil {
			return n, nil
		}
		if !backOff(s.ctx, failures) {
			// It is not wrapped, or a reader could take it for the end of the file.
			return 0, s.bucket.explain(s.name, cmp.Or(context.Cause(s.ctx), fmt.Errorf("the connection keeps failing at offset %d: %s", s.offset, err.Error())))
		}
	}
}

func (s *stream) Close() error {
	if s.body != nil {
		_ = s.body.Close() // only read
		s.cancel()
		s.body = nil
	}
	return nil
}
