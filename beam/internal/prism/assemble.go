package prism

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"reflect"
	"unsafe"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/core"
	jobpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/jobmanagement_v1"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism" // links what this file names
	"google.golang.org/grpc"
)

// Prism's constructor listens on every interface and takes no listener, and its
// packages are internal. So this file does what jobservices.NewServer does, by
// name. Compare the two before changing this version.
const beamVersion = "2.78.0"

const internalPath = "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism/internal"

//go:linkname runPipeline github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism/internal.RunPipeline
func runPipeline(job unsafe.Pointer)

//go:linkname newMultiplexW github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism/internal/worker.NewMultiplexW
func newMultiplexW(listener net.Listener, server *grpc.Server, logger *slog.Logger) unsafe.Pointer

// Go promises to keep this function for those who link to it.
//
//go:linkname typesByString reflect.typesByString
func typesByString(name string) []unsafe.Pointer

// assemble registers Prism's services. They call execute for each job, with the function that runs it.
func assemble(listener net.Listener, server *grpc.Server, execute func(j *job, run func())) error {
	if core.SdkVersion != beamVersion {
		return fmt.Errorf("this program has Beam %s, and can keep Prism on loopback only with %s: "+
			"require that version in go.mod, or name a job server with --endpoint", core.SdkVersion, beamVersion)
	}
	prism, err := newJobServer()
	if err != nil {
		return err
	}
	field := func(name string) reflect.Value {
		unexported := prism.Elem().FieldByName(name)
		return reflect.NewAt(unexported.Type(), unexported.Addr().UnsafePointer()).Elem()
	}
	field("lis").Set(reflect.ValueOf(listener))
	field("server").Set(reflect.ValueOf(server))
	field("logger").Set(reflect.ValueOf(slog.Default()))
	field("jobs").Set(reflect.MakeMap(field("jobs").Type()))
	field("artifacts").Set(reflect.MakeMap(field("artifacts").Type()))
	field("mw").Set(reflect.NewAt(field("mw").Type().Elem(), newMultiplexW(listener, server, slog.Default())))
	field("execute").Set(reflect.MakeFunc(field("execute").Type(), func(args []reflect.Value) []reflect.Value {
		execute(jobOf(args[0]), func() { runPipeline(args[0].UnsafePointer()) })
		return nil
	}))
	jobpb.RegisterJobServiceServer(server, prism.Interface().(jobpb.JobServiceServer))
	jobpb.RegisterArtifactStagingServiceServer(server, prism.Interface().(jobpb.ArtifactStagingServiceServer))
	jobpb.RegisterArtifactRetrievalServiceServer(server, prism.Interface().(jobpb.ArtifactRetrievalServiceServer))
	return nil
}

// newJobServer returns a pointer to a zero jobservices.Server.
func newJobServer() (reflect.Value, error) {
	for _, descriptor := range typesByString("*jobservices.Server") {
		// A reflect.Type points to a descriptor, and its own type is not exported either.
		pointer := reflect.NewAt(reflect.TypeOf(reflect.TypeFor[int]()).Elem(), descriptor).Interface().(reflect.Type)
		if pointer.Elem().PkgPath() == internalPath+"/jobservices" {
			return reflect.New(pointer.Elem()), nil
		}
	}
	return reflect.Value{}, errors.New("cannot find Prism in this program: name a job server with --endpoint")
}
