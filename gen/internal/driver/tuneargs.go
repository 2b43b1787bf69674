package driver

import (
	"os"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// argsOf returns each query's run flags, with only the parameters that it takes.
func argsOf(source Source, plans []*plan.Plan) (map[string][]string, error) {
	if err := refuseStreams(source); err != nil {
		return nil, err
	}
	var common, params []string
	shown, _ := runflags.HideShards(source.Flags.Args())
	for _, arg := range shown {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "--param":
			params = append(params, value)
		case "--stats", "--cpuprofile", "--format", "--output", "--into": // they are for the run that answers
		default:
			common = append(common, arg)
		}
	}
	args, unused := map[string][]string{}, slices.Clone(params)
	for _, pl := range plans {
		own := slices.Clone(common)
		for _, param := range pl.Query.Params {
			sets := func(assignment string) bool {
				name, _, _ := strings.Cut(assignment, "=")
				return strings.EqualFold(strings.TrimLeft(name, "$@"), param.Name)
			}
			if !param.Nullable && !slices.ContainsFunc(params, sets) {
				return nil, exit.Usagef("%s needs --param %s=VALUE; --query picks other queries", pl.Query.Name, param.Name)
			}
			for _, assignment := range params {
				if sets(assignment) {
					own = append(own, "--param="+assignment)
				}
			}
			unused = slices.DeleteFunc(unused, sets)
		}
		args[pl.Query.Name] = own
	}
	if len(unused) > 0 {
		name, _, _ := strings.Cut(unused[0], "=")
		return nil, exit.Usagef("none of the queries has a parameter %q", name)
	}
	return args, nil
}

func refuseStreams(source Source) error {
	if slices.ContainsFunc(source.inputs(), isStream) {
		return exit.Usagef("tune reads its source many times, so it cannot take standard input or a pipe: save it to a file")
	}
	return nil
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}
