package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"slices"
	"strings"
)

// query is a statement whose answer is checked.
type query struct {
	name, sql string
	unordered bool
}

func answerFile(sql string) string {
	hash := sha256.Sum256([]byte(sql))
	return fmt.Sprintf("answers/%x", hash[:8])
}

// answer returns the server's rows in COPY's text format. They are kept with the data.
func (d *dataset) answer(sql string) ([]byte, error) {
	path, err := d.file(answerFile(sql), func(path string) error { return d.copyToFile(path, sql, "") })
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// value returns the answer of a query that has one row and one column.
func (d *dataset) value(sql string) (string, error) {
	answer, err := d.answer(sql)
	return strings.TrimSpace(string(answer)), err
}

// prepareAnswers gets the answers that are missing, with the recipe's shortcuts in place.
func (d *dataset) prepareAnswers(queries []query) error {
	if !slices.ContainsFunc(queries, func(q query) bool {
		_, err := os.Stat(d.path(answerFile(q.sql)))
		return err != nil
	}) {
		return nil
	}
	err := d.exec("BEGIN;" + d.shortcuts)
	for _, q := range queries {
		if err == nil {
			_, err = d.answer(q.sql)
		}
	}
	return errors.Join(err, d.exec("ROLLBACK"))
}

// compare returns an error that shows how got differs from want.
func (q query) compare(got, want []byte) error {
	if bytes.Equal(got, want) || q.unordered && digest(got) == digest(want) {
		return nil
	}
	gotRows, wantRows := strings.Split(string(got), "\n"), strings.Split(string(want), "\n")
	if q.unordered {
		slices.Sort(gotRows)
		slices.Sort(wantRows)
	}
	for i := range min(len(gotRows), len(wantRows)) {
		if gotRows[i] != wantRows[i] {
			return fmt.Errorf("wrong answer: row %d is %q, want %q", i+1, gotRows[i], wantRows[i])
		}
	}
	return fmt.Errorf("wrong answer: %d rows, want %d", len(gotRows)-1, len(wantRows)-1)
}

var digestSeed = maphash.MakeSeed()

// digest is the same for the same lines in any order.
func digest(text []byte) (sum uint64) {
	for line := range bytes.Lines(text) {
		sum += maphash.Bytes(digestSeed, line)
	}
	return sum
}
