package tarfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// Policy says what to unpack while going through a compressed file.
type Policy struct {
	// Early chooses the files to keep on the pass that lists them.
	Early func(name string, size int64) bool
	// Group returns the name under which a file is expected.
	Group func(name string) string
}

// Archive is the files.System of a tar file. One that is not compressed is read in place.
// From any other, each pass unpacks into the cache all the files that are expected by then.
type Archive struct {
	path   files.Path
	cache  *cache.Cache
	demand *files.Demand
	policy Policy

	expected sync.Map // of groups
	// passing is held during a pass, so that a second reader waits for the one that has its file.
	passing sync.Mutex
	listed  atomic.Bool // after which the rest never changes

	key        string
	compressed bool
	members    map[string]member
}

// New returns a tar file, which is listed when it is first used, unless the cache has done so.
func New(path files.Path, policy Policy, kept *cache.Cache, demand *files.Demand) *Archive {
	return &Archive{path: path, cache: kept, demand: demand, policy: policy}
}

func (a *Archive) load() error {
	if a.listed.Load() {
		return nil
	}
	a.passing.Lock()
	defer a.passing.Unlock()
	if a.listed.Load() {
		return nil
	}
	info, err := a.path.Stat()
	if err != nil {
		return err
	}
	head, err := a.path.Head(BlockSize)
	if err != nil {
		return err
	}
	a.key, a.compressed = cache.Key("tar", a.path.Identity(info)), !Is(head) && decompress.Detect(head) != decompress.None
	listing, err := a.cache.Keep(a.key, func(w io.Writer) error {
		return a.pass(func(c *cursor) error { return a.list(c, w) })
	})
	if err == nil {
		err = json.NewDecoder(io.NewSectionReader(listing, 0, listing.Size())).Decode(&a.members)
	}
	a.listed.Store(err == nil)
	return err
}

func (a *Archive) isExpected(name string) bool {
	_, ok := a.expected.Load(a.policy.Group(name))
	return ok
}

func (a *Archive) find(name string) (member, error) {
	if err := a.load(); err != nil {
		return member{}, err
	}
	m, ok := a.members[name]
	if !ok {
		return m, files.Path{System: a, Name: name}.Missing()
	}
	return m, nil
}

func (a *Archive) list(c *cursor, listing io.Writer) error {
	members, err := c.walk(func(name string, m member) error {
		if a.compressed && (a.isExpected(name) || a.policy.Early(name, m.Size)) {
			return a.unpack(c, m)
		}
		return a.demand.Context().Err()
	})
	if err == nil && a.compressed {
		_, err = io.Copy(io.Discard, c.stream) // to its checksum
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(listing).Encode(members)
}

func (a *Archive) pass(work func(*cursor) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", a.path, err)
		}
	}()
	if !a.compressed {
		file, err := a.path.Open()
		if err != nil {
			return err
		}
		defer file.Close()
		return work(&cursor{stream: io.NewSectionReader(file, 0, files.ToEnd)})
	}
	stream, err := a.path.Stream(0, files.ToEnd)
	if err != nil {
		return err
	}
	defer stream.Close()
	content, err := decompress.Sniff(readers.Meter{Context: a.demand.Context()}.Over(stream), true)
	if err != nil {
		return err
	}
	defer content.Close()
	return work(&cursor{stream: content})
}

func (a *Archive) keyOf(m member) string { return a.key + " " + strconv.FormatInt(m.Offset, 10) }

func (a *Archive) unpack(c *cursor, m member) error {
	_, err := a.cache.Keep(a.keyOf(m), func(w io.Writer) error {
		if err := c.skipTo(m.Offset); err != nil {
			return err
		}
		_, err := io.CopyN(w, c, m.Size)
		return err
	})
	return err
}

// Names returns the names of all the files.
func (a *Archive) Names() ([]string, error) {
	if err := a.load(); err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(a.members)), nil
}

// Describe implements files.System.
func (a *Archive) Describe(name string) string {
	return strings.TrimSuffix(a.path.String()+"/"+name, "/")
}

// Stat implements files.System.
func (a *Archive) Stat(name string) (files.Info, error) {
	m, err := a.find(name)
	if err != nil {
		return files.Info{}, err
	}
	return files.Info{Size: m.Size, Version: a.key}, nil
}

// List implements files.System.
func (a *Archive) List(folder string) ([]string, error) {
	if err := a.load(); err != nil {
		return nil, err
	}
	return files.Within(folder, maps.Keys(a.members)), nil
}

// Expect implements files.Expecter.
func (a *Archive) Expect(group string) { a.expected.Store(group, true) }

// Open implements files.System.
func (a *Archive) Open(name string) (files.File, error) {
	m, err := a.find(name)
	switch {
	case err != nil:
		return nil, err
	case !a.compressed:
		return a.path.Section(m.Offset, m.Size)
	case a.cache.Get(a.keyOf(m)) == nil:
		a.Expect(a.policy.Group(name))
		if err := a.unpackExpected(m); err != nil {
			return nil, err
		}
	}
	return files.Shared(a.cache.Get(a.keyOf(m)), 0, m.Size), nil
}

func (a *Archive) unpackExpected(awaited member) error {
	a.passing.Lock()
	defer a.passing.Unlock()
	if a.cache.Get(a.keyOf(awaited)) != nil {
		return nil
	}
	var wanted []member
	for name, m := range a.members {
		if a.isExpected(name) {
			wanted = append(wanted, m)
		}
	}
	slices.SortFunc(wanted, func(a, b member) int { return cmp.Compare(a.Offset, b.Offset) })
	return a.pass(func(c *cursor) error {
		for _, m := range wanted {
			if err := a.unpack(c, m); err != nil {
				return err
			}
		}
		return nil
	})
}
