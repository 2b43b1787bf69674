package s3

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// bucket is the files.System of the objects under a prefix. It asks once for what it lists and describes.
type bucket struct {
	client       *minio.Core
	transport    *http.Transport
	name, prefix string
	demand       *files.Demand

	objects sync.Map // the files.Info of each key
	folders sync.Map // the names in each
	blocks  blockCache
}

func (b *bucket) key(name string) string {
	return strings.TrimPrefix(path.Join("/", b.prefix, name), "/")
}

func (b *bucket) Describe(name string) string { return "s3://" + path.Join(b.name, b.key(name)) }

func (b *bucket) Close() error {
	b.blocks.fetching.Wait()
	b.transport.CloseIdleConnections()
	return nil
}

// explain names the object, and says what to do about a refusal.
func (b *bucket) explain(name string, err error) error {
	switch response := minio.ToErrorResponse(err); {
	case err == nil:
		return nil
	case response.Code == minio.NoSuchKey:
		err = fs.ErrNotExist
	case response.StatusCode == http.StatusForbidden:
		err = fmt.Errorf("%w (check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and that they may list and read the bucket)", err)
	case response.StatusCode == http.StatusPreconditionFailed:
		err = errChanged
	}
	return &fs.PathError{Op: "read", Path: b.Describe(name), Err: err}
}

var errChanged = errors.New("the object changed while it was being read")

func (b *bucket) Stat(name string) (files.Info, error) {
	key := b.key(name)
	if known, ok := b.objects.Load(key); ok {
		return known.(files.Info), nil
	}
	if _, listed := b.folders.Load(b.key(path.Join(name, ".."))); listed || key == "" {
		return files.Info{}, b.explain(name, fs.ErrNotExist)
	}
	object, err := b.client.StatObject(b.demand.Context(), b.name, key, minio.StatObjectOptions{})
	if err == nil && object.Size == 0 && strings.Contains(object.ContentType, "directory") { // as some stores show a folder
		err = fs.ErrNotExist
	}
	if err != nil {
		return files.Info{}, b.explain(name, err)
	}
	return b.remember(key, object), nil
}

// remember keeps the version that it saw first, so that all reads of an object are of one.
func (b *bucket) remember(key string, object minio.ObjectInfo) files.Info {
	known, _ := b.objects.LoadOrStore(key, files.Info{Size: object.Size, Version: object.ETag})
	return known.(files.Info)
}

func (b *bucket) List(folder string) ([]string, error) {
	key := b.key(folder)
	known, ok := b.folders.Load(key)
	if !ok {
		names, err := b.list(strings.TrimPrefix(key+"/", "/"))
		if err != nil {
			return nil, b.explain(folder, err)
		}
		known, _ = b.folders.LoadOrStore(key, names)
	}
	if len(known.([]string)) == 0 {
		return nil, b.explain(folder, fs.ErrNotExist)
	}
	return slices.Clone(known.([]string)), nil
}

func (b *bucket) list(prefix string) (names []string, err error) {
	ctx := b.demand.Context()
	for failures := 0; ; failures++ {
		names, err = nil, nil
		for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix}) {
			if err = object.Err; err != nil {
				break
			}
			name, isFolder := strings.CutSuffix(strings.TrimPrefix(object.Key, prefix), "/")
			if name == "" || name == "." || name == ".." {
				continue
			}
			if names = append(names, name); !isFolder {
				b.remember(object.Key, object)
			}
		}
		// The client has retried all but a response that broke off. It ends a cancelled listing in silence.
		if err = cmp.Or(context.Cause(ctx), err); err == nil || !brokeOff(err) || !backOff(ctx, failures) {
			return names, err
		}
	}
}

func brokeOff(err error) bool {
	_, cut := errors.AsType[*xml.SyntaxError](err)
	return cut || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) && !errors.As(err, new(*url.Error))
}

// backOff waits after a failure, and reports whether to try again.
func backOff(ctx context.Context, failures int) bool {
	const mostFailures, firstWait = 8, 20 * time.Millisecond
	if failures >= mostFailures {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(firstWait << failures):
		return true
	}
}
