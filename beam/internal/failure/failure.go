// Package failure carries an error's text through a runner, which passes on
// only a message, with its own words around it.
package failure

import (
	"errors"
	"strconv"
	"strings"
)

const mark = "specialize failed: "

// Mark returns an error that Extract can find, or nil for nil. Its text is
// valid UTF-8, as a message to a runner must be.
func Mark(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(mark + strconv.Quote(err.Error()))
}

// Extract returns just the marked error in a job's, or all of it if it holds none.
func Extract(err error) error {
	if err == nil {
		return nil
	}
	_, rest, _ := strings.Cut(err.Error(), mark)
	quoted, _ := strconv.QuotedPrefix(rest)
	if text, unquoteErr := strconv.Unquote(quoted); unquoteErr == nil {
		return errors.New(text)
	}
	return err
}
