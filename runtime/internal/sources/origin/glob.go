package origin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

const wildcards = "*?["

// Glob returns the files, folders or objects that a pattern matches, in the order of their names.
// A location that has no wildcard, or that exists under that very name, is its only match.
func Glob(ctx context.Context, pattern string, settings Settings) ([]string, error) {
	wild := strings.IndexAny(pattern, wildcards)
	if _, err := os.Lstat(pattern); wild < 0 || err == nil {
		return []string{pattern}, nil
	} else if !sourceurl.IsObject(pattern) {
		return globLocal(pattern)
	}
	folder := pattern[:strings.LastIndexByte(pattern[:wild], '/')+1]
	if folder == "s3://" {
		return nil, errors.New("the name of a bucket cannot have a wildcard")
	}
	return visit(ctx, folder, settings, func(s *site, root files.Path) ([]string, error) {
		matches, err := globBelow(root, folder, strings.Split(strings.TrimRight(pattern[len(folder):], "/"), "/"))
		if err != nil {
			return nil, err
		}
		return matches, s.close()
	})
}

// globLocal does not pass over a folder that it cannot list, as filepath.Glob would, since that may hold a shard.
func globLocal(pattern string) ([]string, error) {
	pattern = filepath.ToSlash(pattern)
	folder := pattern[:strings.LastIndexByte(pattern[:strings.IndexAny(pattern, wildcards)], '/')+1]
	parts := strings.FieldsFunc(pattern[len(folder):], func(c rune) bool { return c == '/' })
	return globBelow(files.Local(folder+"."), folder, parts)
}

// globBelow matches a pattern's parts below a folder, which the matches name by a prefix.
func globBelow(folder files.Path, prefix string, parts []string) (matches []string, _ error) {
	names, err := folder.List()
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !folder.Exists() {
		return nil, err
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		matched, err := path.Match(parts[0], name)
		switch hidden := name[0] == '.' && parts[0][:min(1, len(parts[0]))] != "."; {
		case err != nil:
			return nil, fmt.Errorf("%q: %w", parts[0], err)
		case name != parts[0] && (!matched || hidden):
		case len(parts) == 1:
			matches = append(matches, prefix+name)
		default:
			below, err := globBelow(folder.Join(name), prefix+name+"/", parts[1:])
			if err != nil {
				return nil, err
			}
			matches = append(matches, below...)
		}
	}
	return matches, nil
}
