//go:build !unix

package launch

import (
	"errors"
	"os"
)

var errNoSharing = errors.New("on this system, a pipe cannot be read more than once: save it to a file")

// Share always fails.
func Share(*os.File) (*os.File, error) { return nil, errNoSharing }

// TerminalAsInput always fails.
func TerminalAsInput() error { return errNoSharing }
