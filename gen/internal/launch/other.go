//go:build !unix

package launch

import "errors"

func replaceProcess(Command) error { return errors.ErrUnsupported }
