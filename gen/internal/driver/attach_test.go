package driver

import (
	"os"
	"slices"
	"testing"
)

func TestFlagsAfterASource(t *testing.T) {
	t.Chdir(t.TempDir())
	cases := map[string][]string{
		"what?.dump": {"what?.dump"},
		"repo?target-time=2026-03-01 14:05+00&db=a%26b": {"repo", "--target-time=2026-03-01 14:05+00", "--db=a&b"},
		"s3://b/k?wal=one&wal=100%":                     {"s3://b/k", "--wal=one", "--wal=100%"},
		"postgres://h/d?sslmode=disable&db=x&port=1":    {"postgres://h/d?sslmode=disable&port=1", "--db=x"},
	}
	if os.WriteFile("real?db=file", nil, 0o600) == nil { // Windows allows no such name
		cases["real?db=file"] = []string{"real?db=file"}
	}
	for text, want := range cases {
		location, args, err := splitFlags(text)
		if got := append([]string{location}, args...); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and %v, want %q", text, got, err, want)
		}
	}
}
