package job

import (
	"cmp"
	"errors"
	"flag"
	"io"
	"log/slog"
	"os"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/grpclog"
)

const resultFlag = "result-location"

// shown are Beam's flags that help lists.
var shown = []struct{ name, usage string }{
	{"runner", "the `RUNNER`: prism, dataflow, flink, spark or universal (default: prism)"},
	{"endpoint", "the job server's `ADDRESS` (default: a Prism in this process)"},
	{"environment_type", "the `KIND` of workers: LOOPBACK, EXTERNAL, PROCESS or DOCKER (default: LOOPBACK on Prism, else DOCKER)"},
	{"environment_config", "the `SETTING` of that kind: for EXTERNAL, the workers' addresses, with commas between them"},
}

// withheld are Beam's flags for workers, and those with which no result would come back.
var withheld = []string{
	"worker", "id", "logging_endpoint", "control_endpoint", "semi_persist_dir", "options",
	"async", "execute_async", "dry_run", "template_location", "update", "transform_name_mapping",
}

func (r *runner) Define(set *pflag.FlagSet) {
	for _, f := range shown {
		adopt(set, flag.Lookup(f.name)).Usage = f.usage
	}
	set.StringVar(&r.resultLocation, resultFlag, "",
		"a `FOLDER` or a gs:// or s3:// URL through which workers pass the result back (default: --temp_location, or else --temp-dir)")
	r.log.define(set)
	for _, service := range services {
		set.Func(service.flag, service.usage, func(string) error { return errors.New("it must come first, with no query") })
	}
	flag.VisitAll(func(f *flag.Flag) {
		if set.Lookup(f.Name) == nil && !slices.Contains(withheld, f.Name) {
			adopt(set, f).Hidden = true
		}
	})
}

// adopt differs from AddGoFlag in that Beam sees the flag as given, and so passes it on to workers.
func adopt(set *pflag.FlagSet, f *flag.Flag) *pflag.Flag {
	define := set.Func
	if value, ok := f.Value.(interface{ IsBoolFlag() bool }); ok && value.IsBoolFlag() {
		define = set.BoolFunc
	}
	define(f.Name, f.Usage, func(text string) error { return flag.Set(f.Name, text) })
	return set.Lookup(f.Name)
}

// sharedLocation returns where the user has said that the result may go, if anywhere.
func (r *runner) sharedLocation() string {
	return cmp.Or(r.resultLocation, flag.Lookup("temp_location").Value.String())
}

// logLevel is how much of Beam's log to show. The zero value is none.
type logLevel struct{ least *slog.Level }

func (l *logLevel) define(set *pflag.FlagSet) {
	set.Func("beam-log", "print Beam's log to standard error, from a `LEVEL` up: debug, info, warn or error", func(text string) error {
		l.least = new(slog.Level)
		if l.least.UnmarshalText([]byte(text)) != nil {
			return errors.New("want debug, info, warn or error")
		}
		return nil
	})
}

// initBeam calls beam.Init, and then replaces the logger that this installs.
func (l logLevel) initBeam() {
	beam.Init()
	if l.least != nil {
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: l.least})))
		return
	}
	slog.SetDefault(slog.New(slog.DiscardHandler))
	grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, io.Discard))
}
