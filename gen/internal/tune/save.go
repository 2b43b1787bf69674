package tune

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/outdir"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
)

// PGOFile is the profile for Go's compiler, in the profiles folder.
const PGOFile = "default.pgo"

// Folder is a profiles folder, and the entries in it that still apply.
type Folder struct {
	dir     string
	queries []*ir.Query
	named   []string // the queries of the old record
	entries map[string]Result
}

// OpenFolder reads what earlier runs left, so that damage shows before any tuning.
func OpenFolder(dir string, cat *catalog.Catalog, queries []*ir.Query) (*Folder, error) {
	record, err := tuning.Load(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{dir: dir, queries: queries, entries: map[string]Result{}}
	for _, entry := range record.Queries {
		f.named = append(f.named, entry.Name)
	}
	for _, query := range queries {
		entry := record.Find(query.Name)
		if entry == nil || entry.Obstacle(cat, query, false) != "" {
			continue
		}
		before, beforeErr := readIfThere(f.beforePath(query.Name))
		after, afterErr := readIfThere(f.afterPath(query.Name))
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, errors.Join(err, errors.New("delete what is damaged, and tune will write it again"))
		}
		f.entries[query.Name] = Result{Query: *entry, Before: before, After: after}
	}
	return f, nil
}

func readIfThere(path string) (*profile.Profile, error) {
	p, err := ReadProfile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return p, err
}

func (f *Folder) beforePath(query string) string {
	return filepath.Join(f.dir, url.QueryEscape(query)+".default.pprof")
}

func (f *Folder) afterPath(query string) string {
	return filepath.Join(f.dir, url.QueryEscape(query)+".tuned.pprof")
}

// Save adds results to the folder and drops the entries that no longer apply.
// Each file is replaced by one rename, and the record last. It returns the
// entries that now stand for the results.
func (f *Folder) Save(o Outcome) (saved []tuning.Query, err error) {
	files := map[string]*profile.Profile{filepath.Join(f.dir, PGOFile): o.Guide} // nil for one to remove
	for _, name := range f.named {
		if _, applies := f.entries[name]; !applies {
			files[f.beforePath(name)], files[f.afterPath(name)] = nil, nil
		}
	}
	for _, result := range o.Results {
		if old, tunedBefore := f.entries[result.Name]; tunedBefore && result.Unsearched {
			old.Note = noteUnfinished + ", so the earlier result stands"
			saved = append(saved, old.Query)
			continue
		}
		f.entries[result.Name], saved = result, append(saved, result.Query)
		files[f.beforePath(result.Name)], files[f.afterPath(result.Name)] = result.Before, result.After
	}
	return saved, f.write(files, f.record())
}

func (f *Folder) record() tuning.Record {
	record := tuning.Record{Version: tuning.Version}
	for _, query := range f.queries {
		if entry, ok := f.entries[query.Name]; ok {
			record.Queries = append(record.Queries, entry.Query)
		}
	}
	return record
}

func (f *Folder) write(files map[string]*profile.Profile, record tuning.Record) error {
	var changes []outdir.Change
	for path, p := range files {
		if p != nil {
			data, err := encodeProfile(p)
			if err != nil {
				return err
			}
			changes = append(changes, outdir.Change{Path: path, New: data})
		} else if _, err := os.Lstat(path); err == nil {
			changes = append(changes, outdir.Change{Path: path, Old: []byte{}})
		}
	}
	text, err := record.Encode()
	if err != nil {
		return err
	}
	return outdir.Apply(append(changes, outdir.Change{Path: filepath.Join(f.dir, tuning.FileName), New: text}))
}
