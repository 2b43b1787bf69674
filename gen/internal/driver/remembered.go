package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pgspecialize/specialize/gen/internal/buildcache"
	"github.com/pgspecialize/specialize/internal/consulted"
	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// inspectOnce is Inspect, except that the cache, if any, answers for a data directory whose catalogs have not changed.
func (s Source) inspectOnce(ctx context.Context, cache *buildcache.Cache, sql string) (*runflags.Inspection, error) {
	statement := s.focusOn(sql)
	control := controlFile(s.Location)
	if control == "" || s.held != nil || cache == nil || len(s.shards()) > 0 {
		return s.Inspect(ctx, statement)
	}
	inputs := append([]string{control, s.Location, fmt.Sprint(facts.Wanted(focus.On(ctx, statement)))}, s.Flags.Args()...)
	if printed, ok := cache.Recall(inputs); ok {
		return runflags.ParseInspection(printed)
	}
	start := time.Now()
	ctx, files := consulted.Note(ctx)
	found, err := s.Inspect(ctx, statement)
	var printed strings.Builder
	if paths := files.All(); err == nil && paths != nil && found.Print(&printed) == nil {
		cache.Remember(inputs, printed.String(), paths, start)
	}
	return found, err
}

// controlFile returns the content of a data directory's pg_control, which a server changes whenever it runs, or nothing.
func controlFile(dir string) string {
	const size = 8192
	path := filepath.Join(dir, "global", "pg_control")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() != size {
		return ""
	}
	content, _ := os.ReadFile(path) // opening the source will say what is wrong
	return string(content)
}
