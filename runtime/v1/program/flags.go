package program

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	"github.com/pgspecialize/specialize/runtime/run"
)

// NewFlags returns run flags that reach live servers through connect. It is for
// the specialize command only, which shares them with the programs that it builds.
func NewFlags(connect Connector) runflags.Flags { return &flags{connect: connect} }

// flags implements runflags.Flags.
type flags struct {
	connect Connector
	given   []string

	settings     origin.Settings
	targetTime   string
	timeZone     string
	folder       string // that relative paths start from, if not the working one
	shards       []string
	replicated   []string
	tables       []pair
	tableOptions []pair // for the named table, or without a name for all
	params       []pair
	options      []run.Option
	format       *format
	output       destination
	stats        bool
	expanded     bool
	statsFile    string
	cpuProfile   string
}

// pair is a NAME=VALUE.
type pair struct{ name, value string }

func (f *flags) Args() []string { return f.given }

func (f *flags) defineDatabase(set *pflag.FlagSet) {
	f.define(set, "db", "the `NAME` of the database (default: the only user database)", store(&f.settings.Database))
	f.define(set, "schema", "a SQL `FILE` of declarations to add to SOURCE's (repeatable)", appendTo(&f.settings.SchemaFiles))
}

func (f *flags) DefineSource(set *pflag.FlagSet) {
	set.SortFlags = false
	f.defineDatabase(set)
	f.defineBackup(set)
}

func (f *flags) defineFormat(set *pflag.FlagSet) {
	f.define(set, "format", "the output's `FORMAT`: table, csv, json or copy (default: table on a terminal, else csv)", func(text string) error {
		names := formatNames
		if !f.output.allowed {
			names = names[:insertFormat]
		}
		return oneOf(names, func(i int) { f.format = new(format(i)) })(text)
	})
}

func (f *flags) formatFor(output io.Writer) format {
	switch {
	case f.format != nil:
		return *f.format
	case isTerminal(output):
		return tableFormat
	}
	return csvFormat
}

func (f *flags) Define(set *pflag.FlagSet) {
	set.SortFlags = false
	f.defineDatabase(set)
	f.define(set, "param", "a parameter, as `NAME=VALUE`; $1 is named 1 (repeatable)", appendPair(&f.params))
	f.defineFormat(set)
	f.define(set, "memory", "the memory budget, a `SIZE` such as 64MB (default: a quarter of the machine's)", func(text string) error {
		size, err := memory.ParseSize(text)
		f.options, f.settings.Memory = append(f.options, run.Memory(int64(size))), int64(size)
		return err
	})
	f.define(set, "workers", "use at most `N` workers (default: one for each core)", func(text string) error {
		workers, err := strconv.Atoi(text)
		if err != nil || workers < 1 {
			return errors.New("want a whole number, at least 1")
		}
		f.options = append(f.options, run.Workers(workers))
		return nil
	})
	f.define(set, "temp-dir", "the `FOLDER` for temporary files", store(&f.settings.TempDir))
	f.define(set, "timezone", "the session's time `ZONE`, or \"source\" for the database's own (default: UTC)", store(&f.timeZone))
	f.define(set, "collation", "the default collation's `LOCALE`, where the source does not say (default: C)", f.option(run.Collation))
	f.defineSwitch(set, "stats", "print rows, memory and time to standard error", func(on bool) { f.stats = on })
	f.define(set, "cpuprofile", "write a CPU profile to `FILE`", store(&f.cpuProfile))
	f.defineBackup(set)
	f.defineShards(set)
	f.defineTables(set)
	f.define(set, runflags.StatsFile, "", store(&f.statsFile))
	set.Lookup(runflags.StatsFile).Hidden = true
	f.defineSwitch(set, runflags.Expanded, "", func(on bool) { f.expanded = on })
	set.Lookup(runflags.Expanded).Hidden = true
}

func (f *flags) define(set *pflag.FlagSet, name, usage string, parse func(string) error) {
	set.Func(name, usage, f.recording(name, parse))
}

func (f *flags) defineSwitch(set *pflag.FlagSet, name, usage string, turn func(on bool)) {
	set.BoolFunc(name, usage, f.recording(name, func(text string) error {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("want true or false")
		}
		turn(on)
		return nil
	}))
}

func (f *flags) recording(name string, parse func(string) error) func(string) error {
	return func(text string) error {
		f.given = append(f.given, "--"+name+"="+text)
		return parse(text)
	}
}

func (f *flags) option(option func(string) run.Option) func(string) error {
	return func(text string) error {
		f.options = append(f.options, option(text))
		return nil
	}
}

func store(target *string) func(string) error {
	return func(text string) error {
		*target = text
		return nil
	}
}

func appendTo(list *[]string) func(string) error {
	return func(text string) error {
		*list = append(*list, text)
		return nil
	}
}

func oneOf(names []string, choose func(index int)) func(string) error {
	return func(text string) error {
		i := slices.Index(names, strings.ToLower(text))
		if i < 0 {
			return fmt.Errorf("want one of %s", strings.Join(names, ", "))
		}
		choose(i)
		return nil
	}
}

func appendPair(list *[]pair) func(string) error {
	return func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return errors.New("want a name, an equals sign and a value")
		}
		*list = append(*list, pair{name, value})
		return nil
	}
}

// paramValues returns the values of the parameters, in the order of names.
func (f *flags) paramValues(names, optional []string) ([]string, error) {
	given := map[string]string{}
	for _, param := range f.params {
		name := strings.TrimLeft(param.name, "$@")
		if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i < 0 {
			return nil, exit.Usagef("the query has no parameter %q%s", name, suggest.Hint(name, names))
		} else if !slices.Contains(names, name) {
			name = names[i] // SQL folds the case of @name
		}
		if _, twice := given[name]; twice {
			return nil, exit.Usagef("parameter %q is given twice", name)
		}
		given[name] = param.value
	}
	var values, missing []string
	for _, name := range names {
		value, ok := given[name]
		if !ok && slices.Contains(optional, name) {
			value = NullParam
		} else if !ok {
			missing = append(missing, "--param "+name+"=VALUE")
		}
		values = append(values, value)
	}
	if missing != nil {
		return nil, exit.Usagef("the query needs %s", strings.Join(missing, " "))
	}
	return values, nil
}
