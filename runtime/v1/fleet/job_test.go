package fleet

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func newTestJob(t *testing.T, code string, flags ...string) *Job {
	job, err := NewJob(t.Context(), &Query{Name: "Q", Build: code, Stages: []Stage{{}}}, Request{Shards: []string{"a.dump"}, Flags: flags})
	if err != nil {
		t.Fatal(err)
	}
	return job
}

func TestBuildsDoNotMix(t *testing.T) {
	ours, theirs := newTestJob(t, "ours"), newTestJob(t, "theirs")
	Register(ours.query)
	if _, err := Decode(ours.Encode()); err != nil {
		t.Error(err)
	}
	if _, err := Decode(theirs.Encode()); err == nil || !strings.Contains(err.Error(), "this worker has no build") {
		t.Error("another build's job:", err)
	}
	batch := seal(header{Step: listing, Build: theirs.Build}, nil)
	err := ours.Run(t.Context(), surveying, Task{Keyed: slices.Values([][]byte{batch})})
	if err == nil || !strings.Contains(err.Error(), "every worker must run the same program") {
		t.Error("another build's batch:", err)
	}
}

func TestTheGraphHasOnlyWhatTasksNeed(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
	encoded := newTestJob(t, "", "--db=shop", "--output=hunter2.csv").Encode()
	if bytes.Contains(encoded, []byte("hunter2")) || !bytes.Contains(encoded, []byte("--db=shop")) {
		t.Errorf("the graph has %q", encoded)
	}
}
