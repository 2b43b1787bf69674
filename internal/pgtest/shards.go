package pgtest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// keepQuarter leaves each table, other than some, one quarter of its rows in stored order.
const keepQuarter = `SET session_replication_role = replica;
DO $$ DECLARE t regclass; BEGIN
	FOR t IN SELECT oid FROM pg_class WHERE relkind = 'r' AND oid >= 16384 AND relname <> ALL ('{%s}') LOOP
		EXECUTE format('DELETE FROM ONLY %%s WHERE ctid = ANY (ARRAY(SELECT place FROM (SELECT ctid AS place, '
			'ntile(4) OVER (ORDER BY ctid) AS quarter FROM ONLY %%1$s) q WHERE quarter <> %d))', t);
	END LOOP;
END $$`

// dropViews is for a shard after the first, which needs none. Some that pg_dump prints do not restore.
const dropViews = `SELECT format('DROP VIEW IF EXISTS %s CASCADE', oid::regclass) FROM pg_class WHERE relkind = 'v' AND oid >= 16384 \gexec`

// Deal divides the rows of the postgres database among four shards, and returns them as SOURCE arguments:
// a data directory, a plain dump, a custom dump and a base backup. The last has been restored from a dump,
// so it lacks any dropped columns. Each has all the rows of the replicated tables.
//
// The database is left as it was, and so is their union. It must have no connections. The server is restarted.
func (s *Server) Deal(t testing.TB, replicated ...string) []string {
	t.Helper()
	run := func(database, script string) error {
		_, err := s.Psql(database, script)
		return err
	}
	var errs []error
	for quarter := 1; quarter <= 4; quarter++ {
		name := fmt.Sprint("quarter", quarter)
		errs = append(errs, run("template1", "CREATE DATABASE "+name+" TEMPLATE postgres"),
			run(name, fmt.Sprintf(keepQuarter, strings.Join(replicated, ","), quarter)))
	}
	directory, plain, custom, last := s.Path("quarter1"), s.Path("quarter2.sql"), s.Path("quarter3.dump"), s.Path("quarter4.dump")
	dump := func(database, format, path string) error {
		return s.execute("pg_dump", "--no-sync", "-F", format, "-f", path, s.URL(database))
	}
	errs = append(errs, run("quarter4", dropViews), dump("quarter2", "plain", plain), dump("quarter3", "custom", custom), dump("quarter4", "custom", last),
		run("template1", "DROP DATABASE quarter2; DROP DATABASE quarter3; DROP DATABASE quarter4; CREATE DATABASE quarter4"),
		s.execute("pg_restore", "--exit-on-error", "-d", s.URL("quarter4"), last))
	backup, err := s.BaseBackup("quarter4")
	errs = append(errs, err, s.Stop(), s.Exec("cp", "-a", s.DataDir, directory), s.Start(),
		run("template1", "DROP DATABASE quarter1; DROP DATABASE quarter4"))
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	return []string{directory + "?db=quarter1", plain, custom, backup + "?db=quarter4"}
}
