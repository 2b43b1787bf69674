// Package digest has the hash functions, apart so that only the queries that
// call them link the crypto packages.
//
// Like everything under runtime/v1, it is for generated code only.
package digest

import (
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash/crc32"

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

// SHA224 is sha224.
func SHA224(env *eval.Env, v string) string {
	sum := sha256.Sum224(chars.Bytes(v))
	return env.Keep(append(env.Buffer(), sum[:]...))
}

// SHA384 is sha384.
func SHA384(env *eval.Env, v string) string {
	sum := sha512.Sum384(chars.Bytes(v))
	return env.Keep(append(env.Buffer(), sum[:]...))
}

// SHA512 is sha512.
func SHA512(env *eval.Env, v string) string {
	sum := sha512.Sum512(chars.Bytes(v))
	return env.Keep(append(env.Buffer(), sum[:]...))
}

// CRC32 is crc32.
func CRC32(v string) int64 { return int64(crc32.ChecksumIEEE(chars.Bytes(v))) }

// CRC32C is crc32c.
func CRC32C(v string) int64 {
	return int64(crc32.Checksum(chars.Bytes(v), crc32.MakeTable(crc32.Castagnoli)))
}
