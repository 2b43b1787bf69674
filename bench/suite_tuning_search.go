package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// This file is the exhaustive search. It shares no code with the tuner: it
// learns the choices from explain, and forces them by writing a tuning record.

// record is the part of a tuning record that decides plans.
type record struct {
	Version int           `json:"version"`
	Queries []recordEntry `json:"queries"`
}

type recordEntry struct {
	Name    string         `json:"name"`
	SQL     string         `json:"sql_hash"`
	Schema  string         `json:"schema_hash"`
	Choices []recordChoice `json:"choices"`
}

type recordChoice struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Default string `json:"default"`
}

// setting is a workload with some of its choices forced.
type setting struct {
	workload query
	entry    recordEntry       // gives the hashes
	values   map[string]string // by choice
	points   []choicePoint     // as explain lists them under values
	// Once it is built, it is the query of this name in this program.
	name, program string
	fastest       time.Duration
}

type choicePoint struct {
	name   string
	values []string // the one in force first
}

// aspect returns the kind of a choice, such as "table".
func aspect(choice string) string { return choice[strings.LastIndex(choice, ".")+1:] }

// isSize reports whether a choice is searched by itself, after the others:
// crossing these with the rest would make sixteen times as many plans.
func isSize(p choicePoint) bool { return aspect(p.name) == "block" || aspect(p.name) == "publish" }

func (s *setting) with(choice, value string) *setting {
	values := map[string]string{choice: value}
	maps.Copy(values, s.values)
	return &setting{workload: s.workload, entry: s.entry, values: values}
}

// writeSettings makes a project with a query for each setting, and returns its config.
func (b *bench) writeSettings(name, schema string, settings []*setting) (string, error) {
	forced := record{Version: 1}
	var queries []query
	for i, s := range settings {
		s.name = fmt.Sprint(s.workload.name, i)
		entry := recordEntry{Name: s.name, SQL: s.entry.SQL, Schema: s.entry.Schema}
		for choice, value := range s.values {
			entry.Choices = append(entry.Choices, recordChoice{choice, value, "unknown"})
		}
		queries, forced.Queries = append(queries, query{name: s.name, sql: s.workload.sql}), append(forced.Queries, entry)
	}
	config, err := b.writeProject(name, schema, queries...)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(forced)
	return config, errors.Join(err, os.MkdirAll(profilesOf(config), 0o755), os.WriteFile(filepath.Join(profilesOf(config), recordFile), text, 0o644))
}

var choiceLine = regexp.MustCompile(`^  (\S+) = (.*?): .* \(or (.*)\)$`)

// explain finds the points of each setting.
func (b *bench) explain(schema string, settings []*setting) error {
	config, err := b.writeSettings("tuning-explain", schema, settings)
	if err != nil {
		return err
	}
	text, err := b.specialize("explain", "--config", config)
	current := -1
	for line := range strings.SplitSeq(text, "\n") {
		if current+1 < len(settings) && line == settings[current+1].name+":" {
			current++
			settings[current].points = nil
		} else if m := choiceLine.FindStringSubmatch(line); m != nil {
			settings[current].points = append(settings[current].points, choicePoint{m[1], append([]string{m[2]}, strings.Split(m[3], " | ")...)})
		}
	}
	return err
}

// combinations returns every way to make the choices, sizes aside. It makes
// one at a time, since a join's order decides which others there are.
func (b *bench) combinations(schema string, partial []*setting) (complete []*setting, err error) {
	for len(partial) > 0 {
		if err := b.explain(schema, partial); err != nil {
			return nil, err
		}
		var next []*setting
		for _, s := range partial {
			i := slices.IndexFunc(s.points, func(p choicePoint) bool { return s.values[p.name] == "" && !isSize(p) })
			if i < 0 {
				complete = append(complete, s)
				continue
			}
			for _, value := range s.points[i].values {
				next = append(next, s.with(s.points[i].name, value))
			}
		}
		partial = next
	}
	return complete, nil
}

// exhaustiveSearch returns the fastest setting of each workload on the dataset, by name.
func (d *dataset) exhaustiveSearch(schema string, defaults []*setting) (map[string]*setting, error) {
	settings, err := d.combinations(schema, defaults)
	if err != nil {
		return nil, err
	}
	best, err := d.fastestOf("tuning-all", schema, settings)
	if err != nil {
		return nil, err
	}
	var sized []*setting
	for _, w := range workloads {
		s := best[w.name]
		sized = append(sized, &setting{workload: w, entry: s.entry, values: s.values})
		for _, p := range s.points {
			for _, value := range p.values[1:] {
				if isSize(p) {
					sized = append(sized, s.with(p.name, value))
				}
			}
		}
	}
	d.note(fmt.Sprintf("Exhaustive search timed all %d combinations of algorithms and table sizes, and then each block size and publish threshold on the best.", len(settings)))
	return d.fastestOf("tuning-sizes", schema, sized)
}

// fastestOf builds the settings and halves each workload's field until one is left.
func (d *dataset) fastestOf(name, schema string, settings []*setting) (map[string]*setting, error) {
	log.Printf("building and timing %d plans", len(settings))
	config, err := d.writeSettings(name, schema, settings)
	if err != nil {
		return nil, err
	}
	program, err := d.buildConfig(config, name)
	if err != nil {
		return nil, err
	}
	best := map[string]*setting{}
	for _, w := range workloads {
		field := slices.DeleteFunc(slices.Clone(settings), func(s *setting) bool { return s.workload.name != w.name })
		for ; len(field) > 1; field = field[:(len(field)+1)/2] {
			for _, s := range slices.Concat(field, field) {
				start := time.Now()
				if err := d.discard(program, s.name, d.directory(), "--format=copy"); err != nil {
					return nil, fmt.Errorf("%s with %v: %w", w.name, s.values, err)
				}
				s.fastest = min(cmp.Or(s.fastest, time.Hour), time.Since(start))
			}
			slices.SortFunc(field, func(x, y *setting) int { return cmp.Compare(x.fastest, y.fastest) })
		}
		best[w.name], field[0].program = field[0], program
	}
	return best, nil
}
