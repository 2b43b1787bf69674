package fleet

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/sources/union"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// runFlags is what a job needs of a program's flags.
type runFlags interface {
	runflags.Flags
	Options() options.Set
	StartFrom(folder string)
	Shards(ctx context.Context, location string) ([]union.Shard, error)
	ShardLocations(ctx context.Context, location string) ([]string, error)
}

func parseFlags(args []string) (runFlags, error) {
	flags, set := program.NewFlags(nil).(runFlags), pflag.NewFlagSet("", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	flags.Define(set)
	flags.DefineOutput(set)
	if err := set.Parse(args); err != nil {
		return nil, err
	} else if set.NArg() > 0 {
		return nil, exit.Usagef("%q is not a run flag", sourceurl.WithoutPassword(set.Arg(0)))
	}
	return flags, nil
}

// workersFlags are the run flags that tasks go by, besides those that choose a database and its moment.
var workersFlags = []string{"timezone", "collation", "memory", "workers", "temp-dir"}

// forWorkers returns a request with its shards spelt out, and only the flags that tasks need.
func forWorkers(ctx context.Context, location string, request Request) (Request, error) {
	args := slices.Clone(request.Flags)
	for _, shard := range request.Shards {
		args = append(args, "--"+runflags.Shard+"="+shard)
	}
	flags, err := parseFlags(args)
	if err != nil {
		return request, err
	}
	ofSource := pflag.NewFlagSet("", pflag.ContinueOnError)
	program.NewFlags(nil).DefineSource(ofSource)
	request.Flags, request.Replicated = nil, slices.Clone(request.Replicated)
	hasShards := location != ""
	for _, arg := range flags.Args() {
		switch name, value, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "="); {
		case name == "table":
			return request, exit.Usagef("--table cannot be used with a job over a fleet")
		case name == runflags.Shard:
			hasShards = true
		case name == runflags.Replicated:
			request.Replicated = append(request.Replicated, value)
		case sourceurl.WithoutPassword(value) != value && name != "param":
			return request, hasCredentials("--" + name)
		case ofSource.Lookup(name) != nil || slices.Contains(workersFlags, name):
			request.Flags = append(request.Flags, arg)
		}
	}
	if !hasShards {
		return request, exit.Usagef("a job needs at least one shard")
	} else if request.Shards, err = flags.ShardLocations(ctx, location); err != nil {
		return request, err
	}
	for _, shard := range request.Shards {
		if err := checkShard(shard); err != nil {
			return request, err
		}
	}
	return request, nil
}

func checkShard(location string) error {
	name := "shard " + sourceurl.WithoutPassword(location)
	switch info, err := os.Stat(location); {
	case sourceurl.IsServer(location):
		return exit.Usagef("%s is a live server, which tasks would each see at another moment: give a dump or a backup of it", name)
	case location == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular():
		return exit.Usagef("%s is a stream, which only one task could read: save it to a file", name)
	case sourceurl.WithoutPassword(location) != location:
		return hasCredentials(name)
	}
	return nil
}

func hasCredentials(what string) error {
	return exit.Usagef("%s holds credentials, which would become part of the job's graph: put them in the workers' environment", what)
}
