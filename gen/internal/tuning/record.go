// Package tuning is the record of tuned choices: what tune writes, and what
// generate obeys without running anything.
package tuning

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pgspecialize/specialize/internal/seen"
)

const (
	// FileName is the record's name in the profiles folder.
	FileName = "choices.json"
	// Version is that of the records that this package writes. It reads those before too: version 2 only adds Query.Seen.
	Version = 2
)

// Record holds names and measurements only, so that it is safe to publish.
type Record struct {
	Version int     `json:"version"`
	Queries []Query `json:"queries"`
}

// Query is the result of tuning one query.
type Query struct {
	Name string `json:"name"`
	Fingerprint
	Machine   string     `json:"machine,omitempty"`
	DefaultMS float64    `json:"default_ms"`
	TunedMS   float64    `json:"tuned_ms"`
	Note      string     `json:"note,omitempty"`
	Counters  Counters   `json:"counters"`
	Choices   []Choice   `json:"choices,omitempty"`
	Seen      *seen.Data `json:"seen,omitempty"`
}

// Counters describe the data that a query was tuned on.
type Counters struct {
	RowsRead     int64    `json:"rows_read"`
	RowsReturned int64    `json:"rows_returned"`
	Groups       int64    `json:"groups"`
	Spills       int64    `json:"spills"`
	Workers      int64    `json:"workers"`
	Filters      []Filter `json:"filters,omitempty"` // only in entries from version 1
}

// Filter is how many of a scan's rows pass its own conditions.
type Filter struct {
	Step   string `json:"step"`
	Read   int64  `json:"read"`
	Passed int64  `json:"passed"`
}

// Choice is a choice point's value, and the race that settled it.
type Choice struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Default string `json:"default"`
	// CPUPercent is the part of the default plan's profile that was charged to it.
	CPUPercent float64 `json:"cpu_percent"`
	Trials     []Trial `json:"trials,omitempty"`
}

// Trial is how one alternative fared against the baseline of its race.
type Trial struct {
	Value   string  `json:"value"`
	Verdict Verdict `json:"verdict"`
	MS      float64 `json:"ms,omitempty"`    // the median
	Ratio   float64 `json:"ratio,omitempty"` // the median of its time over the baseline's in the same turn
	Wins    int     `json:"wins,omitempty"`  // the turns in which it beat the baseline
	Runs    int     `json:"runs"`
}

// Verdict sums up a trial.
type Verdict string

// The verdicts.
const (
	Baseline    Verdict = "baseline"
	Faster      Verdict = "faster"
	Tie         Verdict = "no clear gain"
	Slower      Verdict = "slower"
	Stopped     Verdict = "too slow to finish"
	Failed      Verdict = "failed"
	OtherAnswer Verdict = "different answer"
)

// Tuned reports whether the choice departs from the default.
func (c Choice) Tuned() bool { return c.Value != c.Default }

// Find returns the entry of the query that has this name, or nil.
func (r *Record) Find(name string) *Query {
	if i := slices.IndexFunc(r.Queries, func(q Query) bool { return q.Name == name }); i >= 0 {
		return &r.Queries[i]
	}
	return nil
}

// Load reads the record in a profiles folder. A missing one is empty.
func Load(dir string) (*Record, error) {
	path := filepath.Join(dir, FileName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Record{Version: Version}, nil
	} else if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse decodes a record. Its errors name the file as path.
func Parse(path string, text []byte) (*Record, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	damaged := func(err error) error {
		place := path
		if offset, ok := offsetOf(err); ok {
			place += fmt.Sprint(":", 1+bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")))
		}
		return fmt.Errorf("%s: the tuning record is damaged: %w; restore it, or delete it and run `specialize tune`", place, err)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, damaged(errors.New("it is not UTF-8 text"))
	}
	// The version comes first, because a newer record may have other fields.
	var header struct{ Version int }
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return nil, damaged(err)
	case header.Version > Version:
		return nil, fmt.Errorf("%s: the tuning record has version %d, and this specialize reads up to version %d: upgrade specialize", path, header.Version, Version)
	case header.Version < 1:
		return nil, damaged(errors.New("it has no valid version"))
	}
	var record Record
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&record); err != nil {
		return nil, damaged(err)
	}
	if err := record.validate(); err != nil {
		return nil, damaged(err)
	}
	return &record, nil
}

func offsetOf(err error) (int64, bool) {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return syntax.Offset, true
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return mismatch.Offset, true
	}
	return 0, false
}

func (r *Record) validate() error {
	queries := map[string]bool{}
	for _, q := range r.Queries {
		switch {
		case q.Name == "" || q.SQL == "" || q.Schema == "":
			return fmt.Errorf("query %q lacks its name or a hash", q.Name)
		case queries[q.Name]:
			return fmt.Errorf("query %q appears twice", q.Name)
		case strings.ContainsFunc(q.Name, unicode.IsControl):
			return fmt.Errorf("%q is not a query's name", q.Name)
		}
		queries[q.Name] = true
		choices := map[string]bool{}
		for _, c := range q.Choices {
			if c.Name == "" || c.Value == "" || c.Default == "" || choices[c.Name] {
				return fmt.Errorf("choice %q of query %s appears twice, or lacks its name, value or default", c.Name, q.Name)
			}
			choices[c.Name] = true
		}
	}
	return nil
}

// Encode returns the text of the record's file.
func (r *Record) Encode() ([]byte, error) {
	text, err := json.MarshalIndent(r, "", "  ")
	return append(text, '\n'), err
}
