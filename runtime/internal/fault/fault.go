// Package fault carries errors out of per-row code.
//
// Returning an error from every addition would keep the hot loops from
// inlining, so per-row code raises one instead, and each worker catches it.
// A raised error never crosses an API that users call.
package fault

import (
	"fmt"
	"runtime/debug"
)

// Error is a data error that PostgreSQL would report too.
// Inlinable functions raise a preallocated one with a bare panic.
type Error struct {
	Code    string // SQLSTATE
	Message string // PostgreSQL's own text
}

func (e *Error) Error() string { return e.Message }

// The SQLSTATEs that more than one package raises.
const (
	FeatureNotSupported = "0A000"
	OutOfRange          = "22003"
	DivisionByZero      = "22012"
	InvalidParameter    = "22023"
	InvalidText         = "22P02"
	InvalidBinary       = "22P03"
	LimitExceeded       = "54000"
	DataCorrupted       = "XX001"
)

// The errors for a field of binary COPY data that has the wrong length.
var (
	ErrShortField = &Error{Code: "08P01", Message: "insufficient data left in message"}
	ErrLongField  = &Error{Code: InvalidBinary, Message: "incorrect binary data format"}
)

// The errors for the counts of LIMIT and OFFSET.
var (
	ErrNegativeLimit  = &Error{Code: "2201W", Message: "LIMIT must not be negative"}
	ErrNegativeOffset = &Error{Code: "2201X", Message: "OFFSET must not be negative"}
)

// Newf returns a data error, for use as the argument of panic.
func Newf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Corruptf is Newf for stored data that is damaged.
func Corruptf(format string, args ...any) *Error { return Newf(DataCorrupted, format, args...) }

type raised struct{ err error }

// Check raises err, of any kind, unless it is nil.
func Check(err error) {
	if err != nil {
		panic(raised{err})
	}
}

// Catch runs f and returns the error that it raises. Other panics pass through.
func Catch(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = raisedError(r)
			if err == nil {
				panic(r)
			}
		}
	}()
	f()
	return nil
}

// Try is Catch for a function with a result.
func Try[T any](f func() T) (result T, err error) {
	err = Catch(func() { result = f() })
	return result, err
}

// Guard is Catch that reports a bug as an error too, for work that other goroutines wait on.
func Guard(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = FromPanic(r)
		}
	}()
	f()
	return nil
}

// FromPanic turns any recovered value into an error, so that a bug in a
// worker fails its query and not the program around it.
func FromPanic(recovered any) error {
	if err := raisedError(recovered); err != nil {
		return err
	}
	return fmt.Errorf("internal error: %v\n%s", recovered, debug.Stack())
}

func raisedError(recovered any) error {
	switch r := recovered.(type) {
	case *Error:
		return r
	case raised:
		return r.err
	}
	return nil
}
