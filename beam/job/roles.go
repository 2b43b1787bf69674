package job

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/container/tools"
	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/harness"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/extworker"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/util/grpcx"
	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/beam/internal/prism"
	"github.com/pgspecialize/specialize/internal/exit"
)

// role returns what the program does in place of a query, if its first argument asks for that.
func role(args []string) func(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return nil
	}
	first, _, _ := strings.Cut(args[0], "=")
	switch first {
	case "--worker":
		return workInContainer
	case "--id":
		return workAsProcess
	}
	if i := slices.IndexFunc(services, func(s service) bool { return first == "--"+s.flag }); i >= 0 {
		return services[i].serve
	}
	return nil
}

// workInContainer takes the arguments that the boot program of Beam's image passes.
func workInContainer(_ context.Context, _ []string) error {
	flag.Parse()
	beam.Init() // which a worker never leaves
	return exit.Usagef("--worker is for Beam's containers")
}

// workAsProcess takes the arguments that a runner passes to the command of a PROCESS environment.
func workAsProcess(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.ParseErrorsAllowlist.UnknownFlags = true
	id, provision := set.String("id", "", ""), set.String("provision_endpoint", "", "")
	if err := set.Parse(args); err != nil || *provision == "" {
		return exit.Usagef("--id and --provision_endpoint are for a runner that starts this program as its worker")
	}
	ctx = grpcx.WriteWorkerID(ctx, strings.Trim(*id, "'")) // Beam's own Prism quotes it
	info, err := tools.ProvisionInfo(ctx, *provision)
	if err != nil {
		return err
	}
	var options runtime.RawOptionsWrapper
	if err := tools.ProtoToOptions(info.GetPipelineOptions(), &options); err != nil {
		return err
	}
	beam.PipelineOptions.Import(options.Options)
	logLevel{}.initBeam()
	return harness.MainWithOptions(ctx, info.GetLoggingEndpoint().GetUrl(), info.GetControlEndpoint().GetUrl(),
		harness.Options{StatusEndpoint: info.GetStatusEndpoint().GetUrl(), RunnerCapabilities: info.GetRunnerCapabilities()})
}

// service is a part of Beam that listens on the loopback interface.
type service struct {
	flag, usage string
	start       func(ctx context.Context, port uint16) (address string, stop func(), err error)
}

var services = []service{
	{"serve-prism", "run no query, but be Prism at a loopback `PORT`, for --endpoint", startPrism},
	{"serve-worker", "run no query, but be a worker at a loopback `PORT`, for --environment_config", startWorker},
}

func startPrism(_ context.Context, port uint16) (address string, stop func(), err error) {
	server, err := prism.Start(port)
	if err != nil {
		return "", nil, err
	}
	return server.Endpoint(), server.Stop, nil
}

func startWorker(ctx context.Context, port uint16) (address string, stop func(), err error) {
	pool, err := extworker.StartLoopback(ctx, int(port))
	if err != nil {
		return "", nil, err
	}
	return pool.EnvironmentConfig(ctx), func() { _ = pool.Stop(ctx) }, nil
}

// serve prints the service's address, and returns at an interrupt.
func (s service) serve(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("--"+s.flag, pflag.ContinueOnError)
	port := set.Uint16(s.flag, 0, s.usage)
	var log logLevel
	log.define(set)
	if err := set.Parse(args); errors.Is(err, pflag.ErrHelp) {
		return nil
	} else if err != nil || set.NArg() > 0 {
		return exit.Usagef("--%s takes a port, or 0 for a free one, and no other flag but --beam-log LEVEL", s.flag)
	}
	log.initBeam()
	address, stop, err := s.start(ctx, *port)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Println(address)
	<-ctx.Done()
	return nil
}
