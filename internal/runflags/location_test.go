package runflags

import (
	"slices"
	"testing"
)

func TestWithoutPassword(t *testing.T) {
	for location, want := range map[string]string{
		"dumps/a:b@c?db=x":                               "dumps/a:b@c?db=x",
		"s3://bucket/14:05@home?db=x":                    "s3://bucket/14:05@home?db=x",
		"s3://id:secret@bucket/dump":                     "s3://id@bucket/dump",
		"postgres://host:5432/shop?user=me@home":         "postgres://host:5432/shop?user=me@home",
		"postgres://me:secret@host:5432/shop":            "postgres://me@host:5432/shop",
		"postgres://me:se/c@r?e=t@host/shop":             "postgres://me@host/shop",
		"postgres://host:1/shop?password=se@cret&db=x":   "postgres://host:1/shop?db=x",
		"postgres://host/shop?%70assword=sec&ret":        "postgres://host/shop",
		"postgres://host/shop?port=1&sslpassword=secret": "postgres://host/shop?port=1",
	} {
		if got := WithoutPassword(location); got != want {
			t.Errorf("%s: got %s, want %s", location, got, want)
		}
	}
}

func TestHideShards(t *testing.T) {
	shown, environment := HideShards([]string{"--shard=postgres://me:secret@host", "--db=shop", "--shard=b"})
	if !slices.Equal(shown, []string{"--internal-shard=SPECIALIZE_INTERNAL_SHARD_0", "--db=shop", "--internal-shard=SPECIALIZE_INTERNAL_SHARD_1"}) ||
		!slices.Equal(environment, []string{"SPECIALIZE_INTERNAL_SHARD_0=postgres://me:secret@host", "SPECIALIZE_INTERNAL_SHARD_1=b"}) {
		t.Errorf("got the arguments %q and the environment %q", shown, environment)
	}
}
