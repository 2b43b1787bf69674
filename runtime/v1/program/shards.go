package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/union"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// defineShards checks no --shard, since pflag would quote it, password and all.
func (f *flags) defineShards(set *pflag.FlagSet) {
	f.define(set, runflags.Shard, "add the rows of another `SOURCE`, or of all that a glob matches; its own flags\n"+
		"follow it, as in 'cluster?db=tenant1' (repeatable)", appendTo(&f.shards))
	f.define(set, runflags.Replicated, "a `TABLE` that every shard has a copy of, to be read from the first (repeatable)", appendTo(&f.replicated))
	f.define(set, runflags.ShardInVariable, "", func(variable string) error { return appendTo(&f.shards)(os.Getenv(variable)) })
	set.Lookup(runflags.ShardInVariable).Hidden = true
}

func (f *flags) isSharded() bool { return len(f.shards) > 0 || len(f.replicated) > 0 }

// located is one source, with the run flags as they apply to it.
type located struct {
	text     string // with its own flags, and any password
	location string // without those flags
	flags    *flags
}

func (l located) name() string {
	return strings.ToValidUTF8(sourceurl.WithoutPassword(l.text), "\uFFFD")
}

func (l located) blame(err error) error {
	return fmt.Errorf("shard %s: %w", l.name(), explainUndecided(err))
}

func explainUndecided(err error) error {
	if undecided, ok := errors.AsType[*inventory.UndecidedError](err); ok {
		return fmt.Errorf("it has several databases: choose one of %s with --db, or with ?db=NAME after it", strings.Join(undecided.Users, ", "))
	}
	return err
}

// identity is equal for two ways to name one source.
func (l located) identity() string {
	place := sourceurl.WithoutPassword(l.location)
	if !hasScheme(l.location) {
		place = origin.Place(l.location)
	}
	return fmt.Sprintf("%q %q %q %#v", strings.TrimRight(place, "/"), l.flags.settings.Database, l.flags.targetTime, l.flags.settings.Backup)
}

func (l located) shard() union.Shard {
	return union.Shard{Name: l.name(), Open: func(ctx context.Context) (table.Source, error) {
		opened, err := l.open(ctx)
		return opened, explainUndecided(err)
	}}
}

// locate reads SOURCE?FLAG=VALUE&FLAG=VALUE.
func (f *flags) locate(text string) (located, error) {
	location, args, err := runflags.SplitLocation(text, new(flags))
	l := located{text, location, f}
	if err != nil || args == nil {
		return l, err
	}
	own := &flags{connect: f.connect, settings: f.settings, targetTime: f.targetTime, timeZone: f.timeZone, folder: f.folder}
	for _, list := range []*[]string{&own.settings.SchemaFiles, &own.settings.Backup.Archives, &own.settings.Backup.Parents} {
		*list = slices.Clip(*list)
	}
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.DefineSource(set)
	l.flags = own
	return l, set.Parse(args)
}

// expand returns SOURCE, if there is one, and then what each --shard stands for. A source that recurs counts once.
func (f *flags) expand(ctx context.Context, location string) (all []located, _ error) {
	seen := map[string]bool{}
	for i, text := range append([]string{location}, f.shards...) {
		if text == "" && i == 0 {
			continue
		} else if text == "" {
			return nil, exit.Usagef("--shard is empty")
		}
		given, err := f.locate(text)
		if err != nil {
			return nil, exit.Usagef("%v", given.blame(err))
		}
		matches := []string{given.location}
		if i > 0 && (!hasScheme(text) || sourceurl.IsObject(text)) {
			if matches, err = origin.Glob(ctx, given.location, f.settings); err != nil {
				return nil, given.blame(err)
			} else if matches == nil {
				return nil, given.blame(errors.New("nothing matches it"))
			}
		}
		for _, match := range matches {
			l := given
			if match != given.location {
				l.text, l.location = match+text[len(given.location):], match
			}
			if identity := l.identity(); !seen[identity] {
				seen[identity], all = true, append(all, l)
			}
		}
	}
	if all == nil {
		return nil, exit.Usagef("--replicated needs a SOURCE")
	}
	return all, nil
}

// Shards returns SOURCE and then those of --shard, with globs expanded. Each opens with the run flags, other than --table.
func (f *flags) Shards(ctx context.Context, location string) ([]union.Shard, error) {
	all, err := f.expand(ctx, location)
	return shardsOf(all), err
}

func shardsOf(all []located) (shards []union.Shard) {
	for _, l := range all {
		shards = append(shards, l.shard())
	}
	return shards
}

// ShardLocations returns a text for each of Shards that, as a lone SOURCE or --shard beside
// the same run flags, is that shard under the same name. It may hold a password.
func (f *flags) ShardLocations(ctx context.Context, location string) (texts []string, _ error) {
	all, err := f.expand(ctx, location)
	for _, l := range all {
		texts = append(texts, l.text)
	}
	return texts, err
}

// fleet is the union of the shards. It keeps the first open, which may be a stream.
type fleet struct {
	table.Source
	first   table.Source
	formats table.Format
}

func (u *fleet) Formats() table.Format { return u.formats }

func (u *fleet) Close() error { return u.first.Close() }

// openFleet opens the first shard with openFirst, and looks at the others only for their kind.
func (f *flags) openFleet(ctx context.Context, location string, openFirst func(located) (table.Source, error)) (table.Source, error) {
	all, err := f.expand(ctx, location)
	if err != nil {
		return nil, err
	}
	u := &fleet{}
	for _, l := range all[1:] {
		format, err := l.format(ctx)
		if err != nil {
			return nil, l.blame(err)
		}
		u.formats |= format
	}
	if u.first, err = openFirst(all[0]); err != nil {
		return nil, all[0].blame(err)
	}
	u.formats |= u.first.Formats()
	for i := range all { // several may index their logs at once
		own := *all[i].flags
		own.settings.Memory = cmp.Or(own.settings.Memory, memory.DefaultLimit()) / union.MostSurveyors
		all[i].flags = &own
	}
	shards := shardsOf(all)
	shards[0] = union.Opened(shards[0].Name, u.first)
	u.Source = union.Of(shards, f.replicated)
	return u, nil
}

func (l located) format(ctx context.Context) (table.Format, error) {
	if err := checkScheme(l.location); err != nil || sourceurl.IsServer(l.location) {
		return table.Binary, err
	} else if l.location == "-" {
		return table.Text, nil
	}
	heap, err := origin.HasHeap(ctx, l.location, l.flags.settings)
	if heap {
		return table.Heap, err
	}
	return table.Text, err
}
