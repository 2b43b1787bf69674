package buildcache

import "os"

const executableSuffix = ".exe"

// checkPrivate relies on the permissions that a user's cache folder inherits.
func checkPrivate(string) error { return nil }

// hold relies on Windows, which removes no file that is open.
func hold(path string) (*os.File, error) { return os.Open(path) }

func removeUnlessHeld(path string) { _ = os.Remove(path) }
