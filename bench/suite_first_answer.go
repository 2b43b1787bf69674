package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// firstAnswer times what a newcomer waits for, once the modules are downloaded.
func (b *bench) firstAnswer() (err error) {
	const here, other = "This checkout", "The baseline"
	caches, err := os.MkdirTemp("", "first-answer-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(caches)) }()
	var ours, theirs bytes.Buffer
	results := b.race("first answer", b.newcomer(here, checkout, caches, &ours), b.newcomer(other, b.baseline, caches, &theirs))
	b.table("The README's first command, from empty caches", "Time")
	b.rowsOf(results, here, other)
	b.atMost("Time over the baseline's", results[here].over(results[other]), 0.5, "x")
	if b.baseline == "" {
		b.note("Name another checkout with -baseline to compare with it.")
		return nil
	}
	return query{}.compare(ours.Bytes(), theirs.Bytes())
}

// newcomer runs the first command in a checkout's README, with empty caches under a folder.
func (b *bench) newcomer(name, root, caches string, answer *bytes.Buffer) contender {
	var script string
	prepare := func() (err error) {
		if root == "" {
			return errAbsent
		}
		script, err = firstCommand(root)
		if err != nil {
			return err
		}
		return b.discard("go", "-C", root, "mod", "download")
	}
	return contender{name: name, prepare: prepare, fewestRuns: 3, run: func() error {
		empty, err := os.MkdirTemp(caches, "")
		if err != nil {
			return err
		}
		answer.Reset()
		_, err = b.execute(nil, answer, "env", "GOFLAGS=", "GOCACHE="+filepath.Join(empty, "go"), "SPECIALIZE_CACHE="+filepath.Join(empty, "queries"),
			"sh", "-ec", `cd "$0"; `+script, root)
		return err
	}}
}

func firstCommand(root string) (string, error) {
	path := filepath.Join(root, "README.md")
	readme, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	match := shellBlock.FindSubmatch(readme)
	if match == nil {
		return "", fmt.Errorf("%s has no sh block", path)
	}
	return string(match[1]), nil
}
