package runflags

import (
	"strconv"
	"strings"
)

const (
	// Shard is the flag that adds a source to SOURCE.
	Shard = "shard"
	// Replicated is the flag that names a table of which every shard has a copy.
	Replicated = "replicated"
	// ShardInVariable is the hidden flag that stands for a --shard, and names the environment variable with its value.
	ShardInVariable = "internal-shard"
)

// HideShards returns a program's arguments with no --shard, which may hold a password, and the entries
// of the environment that take their place. Each has its own, since the length of one is limited.
func HideShards(args []string) (shown, environment []string) {
	for _, arg := range args {
		if value, isShard := strings.CutPrefix(arg, "--"+Shard+"="); isShard {
			variable := "SPECIALIZE_INTERNAL_SHARD_" + strconv.Itoa(len(environment))
			arg, environment = "--"+ShardInVariable+"="+variable, append(environment, variable+"="+value)
		}
		shown = append(shown, arg)
	}
	return shown, environment
}
