// Package job is the main function of the programs that `specialize build --beam` makes.
//
// It is for generated code only.
package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow" // the one runner that has no job server

	"github.com/pgspecialize/specialize/beam/internal/steps"
	"github.com/pgspecialize/specialize/beam/internal/submit"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/runtime/v1/fleet"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Main runs the query that the arguments name, or serves as a part of Beam, and exits.
// The two lists are parallel.
func Main(queries []program.Query, staged []*fleet.Query) {
	for _, query := range staged {
		fleet.Register(query)
	}
	if serve := role(os.Args[1:]); serve != nil {
		exit.Run(filepath.Base(os.Args[0]), func(ctx context.Context) error { return serve(ctx, os.Args[1:]) })
	}
	fleet.Main(queries, staged, &runner{})
}

// runner is a fleet.Runner.
type runner struct {
	log            logLevel
	resultLocation string
}

func (r *runner) Run(ctx context.Context, job *fleet.Job, tempDir string, receive func(message []byte) error) (err error) {
	if err := r.prepare(); err != nil {
		return err
	}
	r.log.initBeam()
	file, err := newResultFile(ctx, r.sharedLocation(), tempDir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.remove(ctx)) }()

	pipeline, root := beam.NewPipelineWithRoot()
	s := root.Scope(job.Query().Name)
	graph, result := steps.Add(s, job), job.Result()
	s = s.Scope(result.Name)
	one, messages := graph.Gathered(s, result)
	beam.ParDo0(s, &writeResult{file.path}, one, messages)
	if err := submit.Run(ctx, pipeline); err != nil {
		return err
	}
	return file.read(ctx, receive)
}

// prepare checks what would otherwise fail only once workers have been paid for.
func (r *runner) prepare() (err error) {
	if submit.Runner() == "dataflow" {
		*runners.Runner = "dataflow" // Beam minds the case
	}
	switch {
	case !submit.UsesJobServer() && submit.Runner() != "dataflow":
		return exit.Usagef("--runner must be prism, dataflow, flink, spark or universal")
	case !submit.InContainers():
		return nil
	case r.sharedLocation() == "":
		return exit.Usagef("workers in containers need a --%s that this program can read too, such as gs://BUCKET/FOLDER", resultFlag)
	}
	if *jobopts.WorkerBinary != "" {
		return nil
	} else if runtime.GOOS != "linux" {
		return exit.Usagef("workers in containers need a --worker_binary: build this program again with GOOS=linux")
	}
	// Beam would look for this program's source, and compile it.
	if *jobopts.WorkerBinary, err = os.Executable(); err != nil {
		return fmt.Errorf("cannot find this program, so give it as --worker_binary: %w", err)
	}
	return nil
}
