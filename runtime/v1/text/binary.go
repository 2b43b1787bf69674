package text

import "github.com/pgspecialize/specialize/runtime/v1/eval"

// bytewise runs f as in a database where each byte is a character.
func bytewise[T any](env *eval.Env, f func() T) T {
	defer func(original eval.Encoding) { env.Encoding = original }(env.Encoding)
	env.Encoding = eval.SQLASCII
	return f()
}

// LikeBytes is LIKE for a bytea.
func LikeBytes(env *eval.Env, v, pattern string) bool {
	return bytewise(env, func() bool { return matchLike(env, v, pattern) })
}

// NotLikeBytes is NOT LIKE for a bytea.
func NotLikeBytes(env *eval.Env, v, pattern string) bool { return !LikeBytes(env, v, pattern) }

// LikeEscapeBytes is like_escape for a bytea.
func LikeEscapeBytes(env *eval.Env, pattern, escape string) string {
	return bytewise(env, func() string { return LikeEscape(env, pattern, escape) })
}
