package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/buildcache"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/internal/attach"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// Attach returns the source with others, each given as NAME=SOURCE?FLAG=VALUE&FLAG=VALUE.
// No error quotes a SOURCE, which may hold a password.
func (s Source) Attach(values []string) (Source, error) {
	for _, value := range values {
		name, rest, _ := strings.Cut(value, "=")
		if name == "" || rest == "" || strings.ContainsAny(name, "/:") {
			return s, exit.Usagef("--attach wants NAME=SOURCE, such as old=monday.dump")
		}
		name = foldName(name)
		if name == "public" || name == "information_schema" || strings.HasPrefix(name, "pg_") {
			return s, exit.Usagef("--attach %s: that is the name of one of PostgreSQL's own schemas", name)
		} else if slices.ContainsFunc(s.Attached, func(other Source) bool { return other.Name == name }) {
			return s, exit.Usagef("--attach %s is given twice", name)
		}
		location, args, err := splitFlags(rest)
		other := Source{Name: name, Location: location}
		if err == nil {
			other.Flags, err = parseFlags(append(s.argsNamed("timezone", "memory", "temp-dir"), args...))
		}
		if err != nil {
			return s, exit.Usagef("--attach %s: %v", name, err)
		}
		s.Attached = append(s.Attached, other)
	}
	inputs := s.inputs()
	if first := slices.Index(inputs, "-"); first >= 0 && slices.Contains(inputs[first+1:], "-") {
		return s, exit.Usagef("standard input can be read only once")
	}
	return s, nil
}

// foldName gives a name the case that it has in a query, unless it would need quotes there.
func foldName(name string) string {
	if regexp.MustCompile(`^\w+$`).MatchString(name) {
		return strings.ToLower(name)
	}
	return name
}

func splitFlags(text string) (location string, args []string, _ error) {
	return runflags.SplitLocation(text, NewFlags())
}

// inspectAll is inspectOnce for the attached sources too.
func (s Source) inspectAll(ctx context.Context, cache *buildcache.Cache, sql string) (*runflags.Inspection, error) {
	found, err := s.inspectOnce(ctx, cache, sql)
	if err != nil {
		return nil, err
	}
	all := *found
	all.Attached = map[string]*runflags.Inspection{}
	for _, other := range s.Attached {
		if all.Attached[other.Name], err = other.inspectOnce(ctx, cache, sql); err != nil {
			return nil, other.blame(err)
		}
	}
	return &all, nil
}

// blame says which attached source an error is about.
func (s Source) blame(err error) error {
	if err == nil || s.Name == "" {
		return err
	} else if undecided, ok := errors.AsType[*inventory.UndecidedError](err); ok {
		err = fmt.Errorf("it has several databases: choose one of %s with ?db=NAME after it", strings.Join(undecided.Users, ", "))
	}
	return fmt.Errorf("--attach %s: %w", s.Name, err)
}

// measuredAll is measured for the attached sources too.
func (s Source) measuredAll(ctx context.Context, found *runflags.Inspection, sql string) *runflags.Inspection {
	all := *s.measured(ctx, found, sql)
	all.Attached = map[string]*runflags.Inspection{}
	for _, other := range s.Attached {
		all.Attached[other.Name] = other.measured(ctx, found.Attached[other.Name], sql)
	}
	return &all
}

// describeAttached returns all that a program's code takes from the attached sources.
func describeAttached(found *runflags.Inspection) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(found.Attached)) {
		other := found.Attached[name]
		fmt.Fprintf(&text, "%q %t %t %d:%s", name, other.Heap, other.StoredGenerated, len(other.Schema), other.Schema)
	}
	return text.String()
}

func attachCatalogs(to *catalog.Catalog, found *runflags.Inspection) error {
	for _, name := range slices.Sorted(maps.Keys(found.Attached)) {
		other, err := catalogOf(found.Attached[name])
		if err == nil {
			err = to.Attach(name, other)
		}
		if err != nil {
			return Source{Name: name}.blame(err)
		}
	}
	return nil
}

func anyHeap(found *runflags.Inspection) bool {
	return found.Heap || slices.ContainsFunc(slices.Collect(maps.Values(found.Attached)), anyHeap)
}

// allClients are those of a program that reads the attached sources too.
func (s Source) allClients() clients {
	all := s.clients()
	for _, other := range s.Attached {
		needs := other.clients()
		all.live, all.s3 = all.live || needs.live, all.s3 || needs.s3
	}
	return all
}

// attachedVariable returns the entry of the environment that tells a program of the attached sources.
func (s Source) attachedVariable() string {
	var sources []attach.Source
	for _, other := range s.Attached {
		sources = append(sources, attach.Source{Name: other.Name, Location: other.Location, Args: other.Flags.Args()})
	}
	text, _ := json.Marshal(sources) // these types always marshal
	return attach.Variable + "=" + string(text)
}
