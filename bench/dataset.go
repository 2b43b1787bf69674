package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// recipe says how to make a dataset.
type recipe struct {
	name string
	load func(*dataset) error
	// shortcuts is SQL that speeds up the reference answers. It is rolled back.
	shortcuts string
}

// dataset is a folder that holds a cluster for PostgreSQL to run, a stopped
// copy of it for specialize to read, and files made from it on demand.
type dataset struct {
	recipe
	*bench
	server *pgtest.Server
	conn   *pgconn.PgConn // nil while the server is stopped
	cached bool           // whether the tables are in the server's buffers
}

// open returns a dataset, made if it is missing, until the suite ends.
func (b *bench) open(r recipe) (*dataset, error) {
	d := &dataset{recipe: r, bench: b}
	b.opened = append(b.opened, d)
	stopped, err := d.file("stopped", d.makeClusters)
	if err != nil {
		return nil, err
	}
	return d, readAll(stopped)
}

func (b *bench) closeDatasets() (err error) {
	for _, d := range b.opened {
		err = errors.Join(err, d.stop())
	}
	b.opened = nil
	return err
}

func (d *dataset) path(name string) string { return filepath.Join(d.data, d.name, name) }

// directory returns the data directory that specialize reads.
func (d *dataset) directory() string { return d.path("stopped") }

// file returns the path of one of the dataset's files or folders. If that is
// missing, create makes it under another name, so that half of one is never kept.
func (d *dataset) file(name string, create func(path string) error) (string, error) {
	path := d.path(name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	log.Printf("making %s", path)
	partial := path + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return "", err
	}
	if err := create(partial); err != nil {
		return "", fmt.Errorf("making %s: %w", path, err)
	}
	return path, os.Rename(partial, path)
}

func (d *dataset) makeClusters(stopped string) error {
	if err := d.initialize(); err != nil {
		return err
	}
	if err := d.load(d); err != nil {
		return err
	}
	if err := errors.Join(d.exec("VACUUM (FREEZE, ANALYZE)"), d.stop()); err != nil {
		return err
	}
	if err := os.CopyFS(stopped, os.DirFS(d.server.DataDir)); err != nil {
		return err
	}
	wal := filepath.Join(stopped, "pg_wal")
	return errors.Join(os.RemoveAll(wal), os.Mkdir(wal, 0o755))
}

// dump returns the path of a file that pg_dump wrote with these arguments.
func (d *dataset) dump(name string, args ...string) (string, error) {
	return d.file(name, func(path string) error {
		if err := d.start(); err != nil {
			return err
		}
		return d.discard(append([]string{d.server.Program("pg_dump"), "-d", d.server.URL("postgres"), "-f", path}, args...)...)
	})
}

// readAll brings a file or a folder into the page cache.
func readAll(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, file)
		return errors.Join(err, file.Close())
	})
}
