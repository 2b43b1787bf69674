//go:build ignore

// This has PostgreSQL 18 write the sample again. Run it in this folder:
//
//	go run make.go
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// neededFiles lists the tables, and the catalogs that describe a schema as simple as this one.
const neededFiles = `
SELECT pg_relation_filepath(oid) FROM pg_class
WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' OR relname IN ('pg_database', 'pg_class',
    'pg_attribute', 'pg_type', 'pg_namespace', 'pg_inherits', 'pg_enum', 'pg_index', 'pg_constraint', 'pg_depend')
UNION ALL
SELECT format('base/%s/pg_filenode.map', oid) FROM pg_database WHERE datname = current_database()
UNION ALL
VALUES ('PG_VERSION'), ('global/pg_control'), ('global/pg_filenode.map'), ('pg_xact/0000')`

func main() {
	if err := write(); err != nil {
		log.Fatal(err)
	}
}

func write() (err error) {
	seed, err := os.ReadFile("seed.sql")
	if err != nil {
		return err
	}
	install, err := pgtest.Find(pgtest.Newest)
	if err != nil {
		return err
	}
	server, err := pgtest.Create(install)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Remove()) }()
	files, err := server.Psql("postgres", string(seed)+neededFiles)
	if err != nil {
		return err
	}
	dump := exec.Command(server.Program("pg_dump"), "--no-owner", "--restrict-key=sample", "--file=shop.sql", server.URL("postgres"))
	if output, err := dump.CombinedOutput(); err != nil {
		return fmt.Errorf("pg_dump: %w\n%s", err, output)
	}
	if err := errors.Join(server.Stop(), os.RemoveAll("pgdata")); err != nil {
		return err
	}
	for _, name := range strings.Fields(files) {
		if err := copyFile(filepath.Join("pgdata", name), filepath.Join(server.DataDir, name)); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(to, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, 0o644))
}
