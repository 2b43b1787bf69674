//go:build !unix

package cachedir

// checkPrivate relies on the permissions that a user's cache folder inherits.
func checkPrivate(string) error { return nil }
