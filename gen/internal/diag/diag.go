// Package diag reports problems in users' files as file:line:col.
package diag

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// File is a named text that positions refer to.
type File struct{ Name, Text string }

// At returns the position of a byte offset.
func (f *File) At(offset int) Pos { return Pos{f, min(max(offset, 0), len(f.Text))} }

// Pos is a place in a file. The zero value is no place.
type Pos struct {
	File   *File
	Offset int
}

func (p Pos) String() string {
	before := p.File.Text[:p.Offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("%s:%d:%d", p.File.Name, strings.Count(before, "\n")+1, utf8.RuneCountInString(line)+1)
}

// Errorf returns an error at p. Callers gather them with errors.Join.
//
//go:noinline
func (p Pos) Errorf(format string, args ...any) *Error {
	return &Error{p, fmt.Sprintf(format, args...)}
}

// Error is a problem at a position.
type Error struct {
	Pos     Pos
	Message string
}

func (e *Error) Error() string {
	if e.Pos.File == nil {
		return e.Message
	}
	return e.Pos.String() + ": " + e.Message
}

// Located reports whether the error's text starts with its position.
func (e *Error) Located() bool { return e.Pos.File != nil }
