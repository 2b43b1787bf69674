package files

import (
	"errors"

	"github.com/pgspecialize/specialize/internal/sourceurl"
)

// ObjectStore opens an s3:// URL. Importing package runtime/s3 sets it. The System is also an io.Closer.
var ObjectStore func(url string, demand *Demand) (Path, error)

// Locate returns the file or folder that a user has named.
func Locate(location string, demand *Demand) (Path, error) {
	switch {
	case !sourceurl.IsObject(location):
		return Local(location), nil
	case ObjectStore == nil:
		return Path{}, errors.New("this program cannot read s3:// URLs: import package runtime/s3, or build it again with a network")
	}
	return ObjectStore(location, demand)
}
