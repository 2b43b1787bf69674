package accum

import "github.com/pgspecialize/specialize/runtime/internal/operators/record"

// Joined is the state of string_agg. Every value is kept with the delimiter
// before it, so that two states merge by concatenation.
type Joined struct {
	bytes record.Blob
	// start is one more than the length of the first delimiter, or zero if empty.
	start int
}

// Add appends a value.
func (j *Joined) Add(blobs *record.Blobs, value, delimiter string) {
	if j.start == 0 {
		j.start = len(delimiter) + 1
	}
	blobs.Append(&j.bytes, delimiter)
	blobs.Append(&j.bytes, value)
}

// Merge appends the values of src.
func (j *Joined) Merge(blobs *record.Blobs, src *Joined) {
	if j.start == 0 {
		j.start = src.start
	}
	blobs.Append(&j.bytes, src.bytes.Get())
}

// Empty reports whether there was no value.
func (j *Joined) Empty() bool { return j.start == 0 }

// Value borrows the result, unless Empty.
func (j *Joined) Value() string { return j.bytes.Get()[j.start-1:] }
