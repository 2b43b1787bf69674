// Package consulted lists the files that a schema is read from, so that it need not be read again until one changes.
package consulted

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// Files are the paths that have been opened, measured or listed, whether or not they exist. A nil one notes nothing.
type Files struct {
	mutex    sync.Mutex
	paths    map[string]bool
	complete bool
}

type key struct{}

// Note returns a context in which a source that is opened notes its files.
func Note(ctx context.Context) (context.Context, *Files) {
	files := &Files{paths: map[string]bool{}}
	return context.WithValue(ctx, key{}, files), files
}

// In returns the list of a context, or nil.
func In(ctx context.Context) *Files {
	files, _ := ctx.Value(key{}).(*Files)
	return files
}

// Add notes a path.
func (f *Files) Add(path string) {
	if f != nil {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.paths[path] = true
	}
}

// Vouch is for a source whose schema depends on nothing but the files that it notes.
func (f *Files) Vouch() {
	if f != nil {
		f.complete = true
	}
}

// All returns the paths in order, or nil if no source has vouched for them.
func (f *Files) All() []string {
	if !f.complete {
		return nil
	}
	return slices.Sorted(maps.Keys(f.paths))
}
