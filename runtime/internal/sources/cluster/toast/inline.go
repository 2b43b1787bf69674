package toast

import (
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Inline is stored.Varlena for a value that may be compressed, as a field of a composite value may.
func Inline(env *eval.Env, s string) (payload string, size int) {
	const formMask, compressed = 3, 2
	if len(s) < stored.HeaderSize || s[0]&formMask != compressed {
		return stored.Varlena(s)
	}
	size = int(stored.Word(s, 0) >> 2)
	if size < stored.HeaderSize || size > len(s) {
		return "", 0
	}
	return chars.View(decompress(env, nil, s[stored.HeaderSize:size])), size
}
