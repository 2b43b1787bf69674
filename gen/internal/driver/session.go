package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Session is a source, with those attached to it, that stays open for many statements.
type Session struct {
	source    Source
	saved     savedStreams
	databases []string
	schema    *Schemas // nil until it is wanted
}

// Schemas describe all that a session's statements may name.
type Schemas struct {
	*catalog.Catalog
	kinds map[*catalog.Table]inventory.Kind
}

// Kind returns that of a relation.
func (s *Schemas) Kind(table *catalog.Table) inventory.Kind {
	return cmp.Or(s.kinds[table], KindOf(table))
}

// OpenSession first copies any input that is a stream to a temporary file.
func OpenSession(ctx context.Context, source Source) (*Session, error) {
	s := new(Session)
	if err := s.open(ctx, source); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) open(ctx context.Context, source Source) error {
	source, err := s.saved.saveAll(ctx, source)
	if err != nil {
		return err
	}
	s.source = source
	for i, other := range source.Attached {
		if other, err = other.hold(ctx); err != nil {
			return other.blame(err)
		} else if names := other.held.names; names.Undecided {
			return other.blame(&inventory.UndecidedError{Users: names.Databases})
		}
		s.source.Attached[i] = other
	}
	if err := s.use(ctx, s.source); err != nil {
		return err
	}
	if !source.namesDatabase() {
		s.databases = s.source.held.names.Databases
	}
	return nil
}

// use makes a source the main one, if it can be opened.
func (s *Session) use(ctx context.Context, source Source) error {
	source, err := source.hold(ctx)
	if err != nil {
		return err
	}
	if names := source.held.names; len(names.Databases) > 1 && !names.Undecided && len(source.shards()) == 0 { // which spares each program the search for the default
		if source, err = source.with("--db=" + names.Database); err != nil {
			source.held.close()
			return err
		}
	}
	s.source.held.close()
	s.source, s.schema = source, nil
	return nil
}

// Close lets go of the sources and of any temporary files.
func (s *Session) Close() {
	for _, source := range s.sources() {
		source.held.close()
	}
	_ = s.saved.close() // they were only read
}

func (s *Session) sources() []Source { return append([]Source{s.source}, s.source.Attached...) }

// Database returns the name of the main source's, or nothing if it has none.
func (s *Session) Database() string { return s.source.held.names.Database }

// CheckDatabase fails until one of several is chosen.
func (s *Session) CheckDatabase() error {
	if names := s.source.held.names; names.Undecided {
		return fmt.Errorf(`the source has several databases: choose one of %s with \c NAME`, strings.Join(names.Databases, ", "))
	}
	return nil
}

// Databases lists the main source's.
func (s *Session) Databases(ctx context.Context) ([]string, error) {
	if names := s.source.held.names; s.databases == nil && names.Databases != nil {
		s.databases = names.Databases
	} else if s.databases == nil { // a large script that is given --db is not read to its end
		all, err := s.source.withDatabase("")
		if err != nil {
			return nil, err
		}
		survey, err := all.survey(ctx, inventory.Names)
		if err != nil {
			return nil, err
		}
		s.databases = survey.Databases
	}
	if len(s.databases) == 0 && s.Database() != "" {
		s.databases = []string{s.Database()}
	}
	return s.databases, nil
}

// Connect opens the main source again, at a database or with an empty name at the same one. If that fails, nothing changes.
func (s *Session) Connect(ctx context.Context, database string) (err error) {
	source := s.source
	switch {
	case database == "":
	case s.Database() == "" && s.CheckDatabase() == nil:
		return errors.New("the source holds one database, and does not name it")
	case source.hasOwnDatabase():
		return errors.New("the source chooses its own database, with ?db=")
	default:
		if source, err = source.withDatabase(database); err != nil {
			return err
		}
	}
	return s.use(ctx, source)
}

// Relations lists the tables and views of the chosen database and of the attached sources, or with none chosen, of all.
func (s *Session) Relations(ctx context.Context) (relations []Relation, _ error) {
	for _, source := range s.sources() {
		if source.held.names.Undecided {
			source.held = nil
			found, failures := source.relationsOfAllDatabases(ctx)
			if relations = append(relations, found...); failures != nil {
				return nil, errors.Join(failures...)
			}
			continue
		}
		survey, err := source.surveyHeld(ctx, inventory.Figures)
		if err != nil {
			return nil, source.blame(err)
		}
		found, err := source.relationsOf(survey)
		if relations = append(relations, found...); err != nil {
			return nil, source.blame(err)
		}
	}
	return relations, nil
}

// Schemas returns what it did before, unless it is to ask any live servers again.
func (s *Session) Schemas(ctx context.Context, askServers bool) (*Schemas, error) {
	isServer := func(source Source) bool { return sourceurl.IsServer(source.Location) }
	if err := s.CheckDatabase(); err != nil {
		return nil, err
	} else if s.schema != nil && (!askServers || !slices.ContainsFunc(s.sources(), isServer)) {
		return s.schema, nil
	}
	all := &Schemas{kinds: map[*catalog.Table]inventory.Kind{}}
	for _, source := range s.sources() {
		if err := all.add(ctx, source); err != nil {
			return nil, source.blame(err)
		}
	}
	s.schema = all
	return all, nil
}

func (s *Schemas) add(ctx context.Context, source Source) error {
	survey, err := source.surveyHeld(ctx, inventory.Names)
	if err != nil {
		return err
	}
	cat, err := catalogOf(survey.Inspection)
	if err != nil {
		return err
	}
	for _, t := range survey.Tables {
		s.kinds[cat.Relations[t.Name]] = t.Kind
	}
	if source.Name == "" {
		s.Catalog = cat
		return nil
	}
	return s.Attach(source.Name, cat)
}

// Query runs a statement, with more run flags than the session's.
func (s *Session) Query(ctx context.Context, sql string, output io.Writer, args ...string) (err error) {
	if err := s.CheckDatabase(); err != nil {
		return err
	}
	source := s.source
	own := slices.DeleteFunc(slices.Clone(source.Flags.Args()), func(arg string) bool {
		param, isParam := strings.CutPrefix(arg, "--param=")
		return isParam && !usesParam(sql, param)
	})
	if source.Flags, err = parseFlags(append(own, args...)); err != nil {
		return err
	}
	return queryTo(ctx, source, sql, output)
}

// usesParam reports whether a statement names the parameter of a NAME=VALUE.
func usesParam(sql, assignment string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(assignment, "$@"), "=")
	tokens := sqltext.NewCursor(sql)
	for i, token := range tokens {
		if token.Text == "$"+name || i > 0 && tokens[i-1].Is("@") && strings.EqualFold(token.Value(), name) {
			return true
		}
	}
	return false
}

// Print writes a listing as Query would write rows.
func (s *Session) Print(output io.Writer, listing runflags.Listing, args ...string) error {
	source, err := s.source.with(args...)
	if err != nil {
		return err
	}
	return source.explorer().Print(output, listing)
}

// Format returns the session's --format, if it has one.
func (s *Session) Format() (format string) {
	for _, arg := range s.source.argsNamed("format") {
		_, format, _ = strings.Cut(strings.ToLower(arg), "=")
	}
	return format
}
