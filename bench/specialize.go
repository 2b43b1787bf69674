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

func (b *bench) buildCommand() (string, error) {
	path := b.path("specialize")
	return path, b.discard("go", "build", "-C", checkout, "-o", path, "./cmd/specialize")
}

// ours returns `specialize query` as a contender.
func (d *dataset) ours(name string, q query, source string, flags ...string) contender {
	return d.checked(name, q, func() ([]string, error) {
		command, err := d.command()
		return append([]string{command, "query", source, q.sql}, flags...), err
	})
}

// built returns a program that buildProgram made as a contender.
func (d *dataset) built(name string, q query, program string) contender {
	return d.checked(name, q, func() ([]string, error) { return []string{program, q.name, d.directory()}, nil })
}

// checked returns a contender whose first run is not timed: it fills the query
// cache, and must give the server's answer.
func (d *dataset) checked(name string, q query, commandLine func() ([]string, error)) contender {
	var argv []string
	prepare := func() error {
		want, err := d.answer(q.sql)
		if err != nil {
			return err
		}
		if argv, err = commandLine(); err != nil {
			return err
		}
		argv = append(argv, "--format=copy")
		var got bytes.Buffer
		if _, err := d.execute(nil, &got, argv...); err != nil {
			return err
		}
		return q.compare(got.Bytes(), want)
	}
	return contender{name: name, prepare: prepare, run: func() error { return d.discard(argv...) }}
}

// schema returns the DDL that `specialize query` compiles for.
func (d *dataset) schema() (string, error) {
	command, err := d.command()
	if err != nil {
		return "", err
	}
	var ddl strings.Builder
	_, err = d.execute(nil, &ddl, command, "schema", d.directory())
	return ddl.String(), err
}

// buildExact builds a program for the dataset's true schema.
func (d *dataset) buildExact(queries ...query) (string, error) {
	schema, err := d.schema()
	if err != nil {
		return "", err
	}
	return d.buildProgram(d.name, schema, queries...)
}

// buildProgram runs `specialize build`, and returns the program's path.
func (b *bench) buildProgram(name, schema string, queries ...query) (string, error) {
	command, err := b.command()
	if err != nil {
		return "", err
	}
	var sql string
	for _, q := range queries {
		sql += fmt.Sprintf("-- name: %s\n%s;\n", q.name, q.sql)
	}
	folder := b.path("programs/" + name)
	err = os.MkdirAll(folder, 0o755)
	for file, text := range map[string]string{
		"specialize.yaml": "version: 1\nschema: [schema.sql]\nqueries: [queries.sql]\npackage: bench\n",
		"schema.sql":      schema,
		"queries.sql":     sql,
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, file), []byte(text), 0o644))
	}
	if err != nil {
		return "", err
	}
	program := filepath.Join(folder, name)
	return program, b.discard(command, "build", "--config", filepath.Join(folder, "specialize.yaml"), "-o", program)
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
