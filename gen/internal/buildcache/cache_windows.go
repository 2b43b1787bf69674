package buildcache

import "os"

const executableSuffix = ".exe"

// hold relies on Windows, which removes no file that is open.
func hold(path string) (*os.File, error) { return os.Open(path) }

func removeUnlessHeld(path string) { _ = os.Remove(path) }
