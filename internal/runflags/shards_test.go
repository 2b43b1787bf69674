package runflags

import (
	"slices"
	"testing"
)

func TestHideShards(t *testing.T) {
	shown, environment := HideShards([]string{"--shard=postgres://me:secret@host", "--db=shop", "--shard=b"})
	if !slices.Equal(shown, []string{"--internal-shard=SPECIALIZE_INTERNAL_SHARD_0", "--db=shop", "--internal-shard=SPECIALIZE_INTERNAL_SHARD_1"}) ||
		!slices.Equal(environment, []string{"SPECIALIZE_INTERNAL_SHARD_0=postgres://me:secret@host", "SPECIALIZE_INTERNAL_SHARD_1=b"}) {
		t.Errorf("got the arguments %q and the environment %q", shown, environment)
	}
}
