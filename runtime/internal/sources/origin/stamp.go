package origin

import (
	"context"
	"path/filepath"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Place returns a name that a file or folder has by whatever path it is reached.
func Place(location string) string {
	if resolved, err := filepath.EvalSymlinks(location); err == nil {
		if absolute, err := filepath.Abs(resolved); err == nil {
			return absolute
		}
	}
	return location
}

// stampOfDump is the zero value for a pipe.
func stampOfDump(root files.Path) table.Stamp {
	for _, file := range []files.Path{root, root.Join("toc.dat")} {
		if info, err := file.Stat(); err == nil {
			return table.Stamp{Content: Place(root.String()) + "\n" + info.Version + "\n"}
		}
	}
	return table.Stamp{}
}

// Stamp implements table.Stamped.
func (s *snapshot) Stamp() table.Stamp {
	stamp := s.source.site.stamp
	if stamp.Content != "" {
		stamp.Content += table.StampOf(s.Snapshot).Content
	}
	return stamp
}

// HasHeap reports whether a location holds a cluster's files, without opening that.
func HasHeap(ctx context.Context, location string, settings Settings) (bool, error) {
	return visit(ctx, location, settings, func(s *site, root files.Path) (bool, error) {
		found, err := s.Find(root)
		if err != nil {
			return false, err
		}
		return found != nil, s.close()
	})
}
