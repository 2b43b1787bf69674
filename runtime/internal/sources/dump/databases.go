package dump

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// databases follows a script from database to database. Where none is named it
// takes the first that could be the default, and checks that at the end.
type databases struct {
	wanted  string
	cluster bool // the script is pg_dumpall's
	names   []string
	created map[string]declared.Database

	chosen string
	inside bool // the script is now about the chosen database
	// onChoice is told when chosen changes. It is nil once the data has begun.
	onChoice func()
}

func (d *databases) create(database declared.Database) {
	if d.created == nil {
		d.created = map[string]declared.Database{}
	}
	d.created[database.Name] = database
}

// connect follows psql's command.
func (d *databases) connect(command string) {
	name := script.Connected(command)
	if name == "" { // only the user changes
		return
	}
	if !slices.Contains(d.names, name) {
		d.names = append(slices.Clip(d.names), name) // copies of the state share nothing that changes
	}
	if d.onChoice != nil && name != d.chosen && d.prefers(name) {
		d.chosen = name
		d.onChoice()
	}
	d.inside = name == d.chosen
}

func (d *databases) prefers(name string) bool {
	switch {
	case d.wanted != "":
		return name == d.wanted
	case d.chosen == "":
		return !d.cluster || !strings.HasPrefix(name, "template") || table.IsUserDatabase(name)
	}
	return !table.IsUserDatabase(d.chosen) && table.IsUserDatabase(name)
}

// errOtherDefault says that the default database is not the one that came first.
type errOtherDefault struct{ name string }

func (e errOtherDefault) Error() string {
	return fmt.Sprintf("database %s comes after data of another, and a stream cannot go back: name it with --db", e.name)
}

// check is for the end of the script.
func (d *databases) check() error {
	if len(d.names) == 0 || len(d.names) == 1 && d.chosen != "" {
		return nil
	}
	users := slices.DeleteFunc(slices.Clone(d.names), func(name string) bool { return !table.IsUserDatabase(name) })
	name, err := table.ChooseDatabase(d.wanted, d.names, users)
	switch {
	case err != nil || name == d.chosen:
		return err
	case d.wanted != "" || d.chosen == "" || name == "": // naming it would not help
		return fmt.Errorf("the dump connects to database %q after data that belongs to no database: split it there", name)
	}
	return errOtherDefault{name}
}
