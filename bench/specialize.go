package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const us = "specialize"

// ours returns `specialize query` as a contender.
func (d *dataset) ours(name string, q query, source string, flags ...string) contender {
	return d.checked(name, q, append([]string{d.command, "query", source, q.sql}, flags...)...)
}

// built returns a program that buildProgram made as a contender.
func (d *dataset) built(name string, q query, program string) contender {
	return d.checked(name, q, program, q.name, d.directory())
}

// checked returns a contender whose first run is not timed: it fills the query
// cache, and must give the server's answer.
func (d *dataset) checked(name string, q query, argv ...string) contender {
	argv = append(argv, "--format=copy")
	prepare := func() error {
		want, err := d.answer(q.sql)
		if err != nil {
			return err
		}
		var got bytes.Buffer
		if _, err := d.execute(nil, &got, argv...); err != nil {
			return err
		}
		return q.compare(got.Bytes(), want)
	}
	return contender{name: name, prepare: prepare, run: func() error { return d.discard(argv...) }}
}

// buildExact builds a program for the dataset's true schema.
func (d *dataset) buildExact(queries ...query) (string, error) {
	var schema strings.Builder
	if _, err := d.execute(nil, &schema, d.command, "schema", d.directory()); err != nil {
		return "", err
	}
	return d.buildProgram(d.name, schema.String(), queries...)
}

// buildProgram runs `specialize build`, and returns the program's path.
func (b *bench) buildProgram(name, schema string, queries ...query) (string, error) {
	config, err := b.writeProject(name, schema, queries...)
	if err != nil {
		return "", err
	}
	program := filepath.Join(filepath.Dir(config), name)
	return program, b.discard(b.command, "build", "--config", config, "-o", program)
}

// writeProject returns the path of a new config file.
func (b *bench) writeProject(name, schema string, queries ...query) (string, error) {
	var sql string
	for _, q := range queries {
		sql += fmt.Sprintf("-- name: %s\n%s;\n", q.name, q.sql)
	}
	folder := b.path("programs/" + name)
	err := os.MkdirAll(folder, 0o755)
	for file, text := range map[string]string{
		"specialize.yaml": "version: 1\nschema: [schema.sql]\nqueries: [queries.sql]\npackage: bench\n",
		"schema.sql":      schema,
		"queries.sql":     sql,
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, file), []byte(text), 0o644))
	}
	return filepath.Join(folder, "specialize.yaml"), err
}

// inspect runs a built program once, and returns its rows and what it used.
func (b *bench) inspect(stdin io.Reader, argv ...string) ([]byte, usage, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, usage{}, err
	}
	var rows bytes.Buffer
	stats, err := b.execute(stdin, &rows, slices.Concat([]string{self, rssMode}, argv, []string{"--format=copy", "--stats"})...)
	if err != nil {
		return nil, usage{}, err
	}
	used, err := parseUsage(stats)
	return rows.Bytes(), used, err
}
