package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// set follows the parameters that bear on the values that are stored.
func (s *session) set(setting declared.Setting) (err error) {
	value := strings.ToLower(setting.Value())
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(value, word) })
	}
	switch name := setting.Name; {
	case setting.Local && (name == "timezone" || name == "datestyle"),
		name == "intervalstyle" && value == "sql_standard",
		name == "array_nulls" && has("off", "false"),
		name == "lc_monetary" && value != "" && value != "c" && !has("c.", "posix", "en_us"):
		return fmt.Errorf("setting %s to %s changes how values are read, and is not followed", name, setting.Value())
	case name == "all":
		s.Env.Zone, s.Env.DateOrder, s.replica = s.defaultZone, eval.MDY, false
	case name == "session_replication_role":
		s.replica = value == "replica" && !setting.Local
	case name == "timezone" && value == "":
		s.Env.Zone = s.defaultZone
	case name == "timezone":
		s.Env.Zone, err = zone.Setting(setting.Value())
	case name == "datestyle" && (value == "" || has("mdy", "us", "noneuro")):
		s.Env.DateOrder = eval.MDY
	case name == "datestyle" && has("ymd"):
		s.Env.DateOrder = eval.YMD
	case name == "datestyle" && has("dmy", "euro", "german"):
		s.Env.DateOrder = eval.DMY
	default:
		return s.reader.Set(name, setting.Value())
	}
	return err
}

// harmless lists the psql commands that only print, or change how psql prints.
var harmless = strings.Fields(`a C conninfo crosstabview echo errverbose f g gset gx H l list o out p print pset qecho
	restrict set sf sv t T timing unrestrict unset warn x z`)

func (s *session) command(text string) error {
	words := strings.Fields(strings.TrimRight(text[1:], "; \t") + " ;")
	switch name := words[0]; {
	case name == "c", name == "connect":
		return s.connect(script.Connected(text))
	case name == "encoding" && len(words) > 2:
		return s.reader.Set("client_encoding", strings.Trim(words[1], "'"))
	case name == ".":
		return errors.New(`\. ends no data: a COPY line is missing`)
	case name == "set" && strings.EqualFold(words[1], "autocommit"), !slices.Contains(harmless, name) && name[0] != 'd':
		return fmt.Errorf("psql's %.40s is not executed", text)
	}
	return nil
}

func (s *session) connect(name string) error {
	if name != "" && name != s.database {
		if s.hasOwnTables() {
			return errors.New("the script goes on to another database: split it there")
		}
		s.database = name
	}
	s.undo("", "a transaction that is never committed")
	s.schema.SetPath()
	err := s.set(declared.Setting{Name: "all"})
	for _, setting := range s.onConnect {
		err = errors.Join(err, s.set(setting))
	}
	return err
}

func (s *session) hasOwnTables() bool {
	return slices.ContainsFunc(s.schema.Tables(), func(t *declared.Table) bool { return t.ID > s.declaredOutside || t.Filled })
}

// defineDatabase follows CREATE DATABASE, and the settings that ALTER DATABASE gives later sessions.
func (s *session) defineDatabase(text string, t sqltext.Cursor) {
	if database, ok := declared.ReadDatabase(text); ok {
		s.databases[database.Name] = database
	} else if t.Accept("alter database") && len(t) > 0 {
		if setting, ok := declared.ReadSetting(t[1:]); ok && setting.Name != "client_encoding" {
			s.onConnect = append(s.onConnect, setting)
		}
	}
}
