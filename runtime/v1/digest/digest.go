// Package digest has the hash functions, apart so that only the queries that
// call them link the crypto packages.
//
// Like everything under runtime/v1, it is for generated code only.
package digest

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// MD5 is md5 of a bytea.
func MD5(env *eval.Env, v string) string {
	sum := md5.Sum(chars.Bytes(v))
	return env.Keep(hex.AppendEncode(env.Buffer(), sum[:]))
}

// TextMD5 is md5 of text, in the database's encoding.
func TextMD5(env *eval.Env, s string) string { return MD5(env, env.Encode(s)) }

// SHA256 is sha256.
func SHA256(env *eval.Env, v string) string {
	sum := sha256.Sum256(chars.Bytes(v))
	return env.Keep(append(env.Buffer(), sum[:]...))
}
