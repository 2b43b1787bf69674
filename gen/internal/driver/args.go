package driver

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/runflags"
)

// parseFlags is the inverse of Flags.Args.
func parseFlags(args []string) (runflags.Flags, error) {
	flags, set := NewFlags(), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(set)
	flags.DefineOutput(set)
	return flags, set.Parse(args)
}

// with returns the source with more flags, which replace any earlier ones that are not repeatable.
func (s Source) with(args ...string) (_ Source, err error) {
	s.Flags, err = parseFlags(slices.Concat(s.Flags.Args(), args))
	return s, err
}

// argsNamed returns those of the given flags that have one of some names.
func (s Source) argsNamed(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(s.Flags.Args()), func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return !slices.Contains(names, strings.TrimPrefix(flag, "--"))
	})
}

// inputs returns the locations that rows are read from.
func (s Source) inputs() []string {
	locations := []string{s.Location}
	for _, arg := range s.argsNamed("table") {
		_, file := cutTableArg(arg)
		locations = append(locations, file)
	}
	for _, other := range s.Attached {
		locations = append(locations, other.Location)
	}
	return append(locations, s.shards()...)
}

// shards returns the values of --shard.
func (s Source) shards() []string {
	values := s.argsNamed(runflags.Shard)
	for i, arg := range values {
		_, values[i], _ = strings.Cut(arg, "=")
	}
	return values
}

// launching returns the flags and the environment of a program that is to open the source at a location.
func (s Source) launching(location string) (args, environment []string) {
	args, shards := runflags.HideShards(s.Flags.Args())
	return args, append(environmentWith(location), shards...)
}

// cutTableArg parts --table=NAME=FILE before the file.
func cutTableArg(arg string) (start, file string) {
	file = strings.SplitN(arg, "=", 3)[2]
	return strings.TrimSuffix(arg, file), file
}

// explorer returns the side of the flags that only tables and shell use.
func (s Source) explorer() runflags.Explorer { return s.Flags.(runflags.Explorer) }

// ReadsStandardInput reports whether any rows come from there.
func (s Source) ReadsStandardInput() bool { return slices.Contains(s.inputs(), "-") }
