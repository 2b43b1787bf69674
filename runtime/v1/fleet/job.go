package fleet

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/options"
)

// Request is what a user asks a query to run over.
type Request struct {
	Shards     []string // locations, which may be globs
	Replicated []string // tables
	Flags      []string // run flags, such as --db=shop
	Params     []string // as text
	Partitions int      // of each shuffle; zero follows the size of the shards
	SplitSize  int64    // about how many bytes of a table one task reads; zero is the default
}

// description is all that workers are told of a job. Its shards hold no globs.
type description struct {
	Request
	QueryName string
	Build     build
	Folder    string // that relative paths start from
	Now       time.Time
}

// Job is one run of a query.
type Job struct {
	description
	query   *Query
	flags   runFlags
	options options.Set
	steps   []step
	stepOf  []int // by stage
}

// build is equal for two processes whose records are alike.
type build [16]byte

func buildOf(query *Query) build {
	identity := fmt.Append(nil, query.Build, query.Name, binary.NativeEndian.Uint16([]byte{0, 1}), bits.UintSize)
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if strings.HasPrefix(reflect.TypeFor[Job]().PkgPath(), module.Path+"/") {
				identity = fmt.Append(identity, module.Version, module.Sum)
			}
		}
	}
	sum := sha256.Sum256(identity)
	return build(sum[:])
}

// registered holds each *Query by its build.
var registered sync.Map

// Register makes a query known to Decode. Every process of a job must have called it.
func Register(query *Query) { registered.Store(buildOf(query), query) }

// NewJob checks a request. It refuses live servers, streams and locations that hold credentials.
func NewJob(ctx context.Context, query *Query, request Request) (*Job, error) {
	return newJob(ctx, query, "", request)
}

// newJob takes a SOURCE too, which unlike the shards is no glob.
func newJob(ctx context.Context, query *Query, location string, request Request) (_ *Job, err error) {
	if request.Partitions < 0 || request.SplitSize < 0 {
		return nil, errors.New("neither the number of partitions nor the size of a split can be negative")
	}
	d := description{QueryName: query.Name, Build: buildOf(query), Now: time.Now()}
	if d.Request, err = forWorkers(ctx, location, request); err != nil {
		return nil, err
	} else if d.Folder, err = os.Getwd(); err != nil {
		return nil, err
	}
	return d.job(query)
}

func (d description) job(query *Query) (_ *Job, err error) {
	j := &Job{description: d, query: query}
	if j.flags, err = parseFlags(d.Flags); err != nil {
		return nil, err
	}
	j.flags.StartFrom(d.Folder)
	j.options = j.flags.Options()
	// A worker runs about one task on each core.
	j.options.Memory = cmp.Or(j.options.Memory, memory.DefaultLimit()/int64(runtime.GOMAXPROCS(0)))
	j.layOut()
	return j, nil
}

// Encode returns the job as it goes into a runner's graph. It holds no credentials.
func (j *Job) Encode() []byte {
	var encoded bytes.Buffer
	_ = gob.NewEncoder(&encoded).Encode(j.description) // these types always encode
	return encoded.Bytes()
}

// Decode is the inverse of Encode. It fails in another build.
func Decode(encoded []byte) (*Job, error) {
	var d description
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&d); err != nil {
		return nil, fmt.Errorf("the job was not made by this build: %w", err)
	}
	query, ok := registered.Load(d.Build)
	if !ok {
		return nil, fmt.Errorf("this worker has no build %x of query %s: every worker must run the program that made the job", d.Build, d.QueryName)
	}
	return d.job(query.(*Query))
}

// Query returns the registered query that the job runs.
func (j *Job) Query() *Query { return j.query }
