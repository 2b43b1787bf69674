package load

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/literal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
)

// session is one reading of a script: the state that psql and a server would have.
type session struct {
	literal.Evaluator
	effects
	schema *declared.Schema
	reader *script.Reader
	// writer takes the rows. Without one, they are only counted.
	writer *writer

	line, nextLine int // of the current statement, and of what is yet to be read
	// failure is why no table's rows can be known.
	failure error
	// unclosed counts pg_dump's headings that await their closing comments.
	unclosed int

	creates, hasData bool
	sizes, rows      map[*declared.Table]int64
	declaredOutside  int // the last ID of a table that is not the script's own

	keepsDDL bool
	ddl      []piece
	pending  string // space and comments, which belong to the next statement

	database    string
	databases   map[string]declared.Database
	onConnect   []declared.Setting
	defaultZone *time.Location
}

func newSession() *session {
	s := &session{schema: declared.New(), sizes: map[*declared.Table]int64{}, rows: map[*declared.Table]int64{}, databases: map[string]declared.Database{}}
	s.Schema = s.schema
	s.effects = effects{routines: map[string]sqltext.Cursor{}, views: map[string]sqltext.Cursor{}, hooks: map[*declared.Table][]hook{}, sequenceUsers: map[*declared.Sequence]*declared.Table{}}
	return s
}

func (s *session) atLine(err error) error { return &copyin.LineError{Line: s.line, Err: err} }

func (s *session) fail(err error) {
	if err != nil {
		s.failure = cmp.Or(s.failure, s.atLine(err))
	}
}

// run goes on past a failure, since a schema is of use without its rows.
func (s *session) run(r *script.Reader) error {
	s.reader, s.nextLine = r, 1
	for {
		space := r.Space()
		s.line = s.nextLine + strings.Count(space, "\n")
		text, err := r.Next()
		unfinished := errors.Is(err, script.ErrCutShort)
		if unfinished {
			text, err = r.Rest()
			s.checkEnd(text)
		}
		s.nextLine = s.line + strings.Count(text, "\n")
		if s.keepsDDL {
			s.pending += space
		}
		switch {
		case errors.Is(err, io.EOF):
			s.keep(piece{})
			s.end()
			return nil
		case err != nil:
			return s.atLine(err)
		case strings.HasPrefix(text, "--"):
			s.comment(text)
		default:
			if err := s.follow(text, unfinished); err != nil {
				return err
			}
		}
	}
}

// checkEnd allows the last statement to lack its semicolon, but not a closing quote.
func (s *session) checkEnd(text string) {
	for token := range sqltext.Tokens(text) {
		if token.Kind == sqltext.Unterminated {
			s.fail(fmt.Errorf("the script is cut short, or %.20q is never closed", token.Text))
		}
	}
}

func (s *session) end() {
	if s.unclosed > 0 {
		s.fail(fmt.Errorf("%w: it lacks pg_dump's closing comment", script.ErrCutShort))
	}
	s.undo("", "a transaction that is never committed")
}

func (s *session) comment(text string) {
	switch trimmed := strings.TrimSpace(text); {
	case text == script.Heading:
		s.unclosed++
	case text == script.Heading+script.TrailerSuffix:
		s.unclosed--
	case trimmed == script.Heading:
		s.fail(errors.New("the dump has been edited (it has spaces at the ends of lines), which can change its data: use the file that pg_dump wrote"))
	}
	if s.keepsDDL {
		s.pending += text
	}
}

func firstToken(text string) sqltext.Token {
	for token := range sqltext.Tokens(text) {
		if token.Kind != sqltext.Comment {
			return token
		}
	}
	return sqltext.Token{Text: ";"}
}

// follow takes a statement or a psql command. Its errors end the reading.
func (s *session) follow(text string, unfinished bool) error {
	if statement, ok := sqltext.CopyCommand(text); ok {
		text = statement
	}
	kept := piece{text: text, unfinished: unfinished}
	switch verb := firstToken(text); {
	case verb.Is("insert"):
		s.pending = ""
		return s.insert(text)
	case verb.Is("copy"):
		s.pending = ""
		return s.copy(text)
	case verb.Is("update", "delete"):
		s.pending = ""
		s.mayRun(sqltext.NewCursor(text), strings.ToUpper(verb.Text))
		return nil
	case verb.Kind == sqltext.MetaCommand:
		s.fail(s.command(verb.Text))
	case !script.IsVerb(verb):
		s.creates = s.creates || new(sqltext.NewCursor(text)).Has("create") // a schema with a slip in it
		s.fail(script.NotSQL(text[verb.Start:]))
	default:
		s.fail(s.execute(&kept))
	}
	s.keep(kept)
	return nil
}

func (s *session) execute(statement *piece) (err error) {
	t := sqltext.NewCursor(statement.text)
	if setting, ok := declared.ReadSetting(t); ok {
		s.beyondUndo = s.beyondUndo || s.marks != nil && !setting.Local
		statement.setsPath = setting.Name == "search_path"
		_, err = s.schema.Apply(statement.text)
		return cmp.Or(err, s.set(setting))
	}
	if i := slices.IndexFunc(t, func(token sqltext.Token) bool { return token.Kind == sqltext.MetaCommand }); i >= 0 {
		err = s.command(t[i].Text)
	}
	switch verb := t.Peek(); {
	case verb.Is("create", "alter", "drop"):
		s.creates = s.creates || verb.Is("create")
		return cmp.Or(err, s.define(statement, t))
	case verb.Is("begin", "start", "commit", "end", "rollback", "abort", "savepoint"), t.Accept("prepare transaction"):
		s.transact(verb, t)
	case verb.Is("do"):
		s.block(t)
	case verb.Is("comment", "grant", "revoke", "security", "lock"):
		s.schema.Follow(statement.text)
	case !s.setSequence(statement.text, t):
		if query := t; verb.Is("select") && query.Find("into") {
			query.AcceptAny("table", "temp table", "temporary table", "temp", "temporary", "unlogged")
			_, err = s.schema.Apply("CREATE TABLE " + query.Name().Relative() + " AS SELECT")
		}
		s.mayRun(t, strings.ToUpper(verb.Text))
	}
	return err
}
