// Package attach is how the specialize command tells a query's program of attached sources.
package attach

import "strings"

// Variable names the environment variable that holds a list of Source as JSON. Other users cannot read a password there.
const Variable = "SPECIALIZE_INTERNAL_ATTACHED"

// Source is one --attach.
type Source struct {
	Name     string
	Location string
	Args     []string // its run flags
}

// separator is in no name that PostgreSQL allows.
const separator = "\x00"

// Schema returns what generated code calls a schema of an attached source, or with no name, of the main one.
func Schema(source, schema string) string {
	if source == "" {
		return schema
	}
	return source + separator + schema
}

// Split is the inverse of Schema.
func Split(joined string) (source, schema string) {
	if source, schema, attached := strings.Cut(joined, separator); attached {
		return source, schema
	}
	return "", joined
}

// Spell returns the result of Schema as a query writes it.
func Spell(joined string) string { return strings.Replace(joined, separator, ".", 1) }
