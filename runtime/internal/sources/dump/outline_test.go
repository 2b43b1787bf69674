package dump

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/outline"
)

func TestMain(m *testing.M) { pgtest.MainWithCache(m) }

// largeDump returns a plain dump with a small table before, between and after two of about 6 MB.
func largeDump(seed uint64) (text []byte, tables []stored) {
	random := rand.New(rand.NewPCG(seed, 0))
	var schema, data bytes.Buffer
	for i, count := range []int{3, 100_000, 3, 100_000, 3} {
		next := stored{name: public(fmt.Sprint("t", i)), columns: []string{"v"}}
		fmt.Fprintf(&schema, "CREATE TABLE %s (\n    v text\n);\n\n", next.name)
		fmt.Fprintf(&data, "--\n-- Data for Name: %s; Type: TABLE DATA; Schema: public; Owner: -\n--\n\nCOPY %s (v) FROM stdin;\n", next.name.Table, next.name)
		for range count {
			value := fmt.Sprintf("%016x %016x and some words that repeat", random.Uint64(), random.Uint64())
			fmt.Fprintln(&data, value)
			next.rows = append(next.rows, `"`+value+`" `)
		}
		data.WriteString("\\.\n\n\n")
		slices.Sort(next.rows)
		tables = append(tables, next)
	}
	return fmt.Appendf(nil, "--\n%s\n--\n\n%s%s--\n%[1]s%[4]s\n--\n\n", dumpHeading, &schema, &data, trailerSuffix), tables
}

// gzipMembers starts another member after each size bytes.
func gzipMembers(text []byte, size int) []byte {
	var packed bytes.Buffer
	for part := range slices.Chunk(text, size) {
		w := must(gzip.NewWriterLevel(&packed, 2))
		must(w.Write(part))
		must(0, w.Close())
	}
	return packed.Bytes()
}

// keptFile is a dump that is opened anew for each question, as by the command.
type keptFile struct {
	content  []byte
	identity string
	taken    atomic.Int64
}

func (k *keptFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := bytes.NewReader(k.content).ReadAt(p, offset)
	k.taken.Add(int64(n))
	return n, err
}

// ask returns the share of the file that it took to find that some tables are as expected.
func (k *keptFile) ask(t *testing.T, tables ...stored) (share float64, err error) {
	t.Helper()
	k.taken.Store(0)
	s := &source{name: "dump"}
	defer s.Close()
	if err := s.openFile(t.Context(), file{k, int64(len(k.content)), k.identity}, ""); err != nil {
		return 0, err
	}
	found, err := query(t.Context(), s, tables...)
	for i := range found {
		if !slices.Equal(found[i].rows, tables[i].rows) {
			t.Errorf("%s has other rows: %d for %d", tables[i].name, len(found[i].rows), len(tables[i].rows))
		}
	}
	return float64(k.taken.Load()) / float64(len(k.content)), err
}

func (k *keptFile) expect(t *testing.T, what string, least, most float64, tables ...stored) {
	t.Helper()
	if share, err := k.ask(t, tables...); err != nil || share < least || share > most {
		t.Errorf("%s: read %.2f of the file with the error %v, want %.2f to %.2f", what, share, err, least, most)
	}
}

func TestOutline(t *testing.T) {
	text, tables := largeDump(1)
	const all = 10
	for _, c := range []struct {
		name    string
		content []byte
		reached int // a table that a second question finds in under half of the file
	}{
		{"plain", text, 4},
		{"gzip", gzipMembers(text, len(text)), 4},
		{"gzip members", gzipMembers(text, 700_000), 4},
		{"zstd", must(zstd.NewWriter(nil)).EncodeAll(text, nil), 0},
		{"CRLF", bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")), 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := t.TempDir()
			t.Setenv("SPECIALIZE_CACHE", folder)
			k, last := &keptFile{content: c.content, identity: "1"}, tables[4]
			k.expect(t, "at first", 1, all, last)
			const little = 0.85 // opening a compressed file reads ahead, twice
			k.expect(t, "again", 0, little, tables[c.reached])
			k.expect(t, "backwards", 0, all, last, tables[3], tables[2])

			entries := must(filepath.Glob(filepath.Join(folder, "*", "*")))
			if len(entries) != 1 {
				t.Fatalf("the cache has %q, want one entry", entries)
			}
			entry := must(os.ReadFile(entries[0]))
			entry[bytes.Index(entry, []byte(`":`))+8] ^= 1
			must(0, os.WriteFile(entries[0], entry, 0o600))
			k.expect(t, "with a damaged entry", 1, all, last)
			k.expect(t, "once that is replaced", 0, little, tables[c.reached])

			k.identity = "2"
			k.expect(t, "once the file has changed", 1, all, last)
			t.Setenv("SPECIALIZE_CACHE", entries[0]) // which is no folder
			k.expect(t, "without a cache", 1, all, last)
		})
	}
}

// A disk can change a file and leave its times alone.
func TestOutlineOfAFileThatRots(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	text, tables := largeDump(2)
	k := &keptFile{content: gzipMembers(text, len(text)), identity: "1"}
	k.expect(t, "at first", 1, 10, tables[4])
	k.content[len(k.content)*3/4] ^= 1
	if _, err := k.ask(t, tables[3]); err == nil || !strings.Contains(err.Error(), "the file is damaged") {
		t.Errorf("got %v, want the damage to be found", err)
	}

	k = &keptFile{content: k.content, identity: "2"}
	for range 2 {
		if _, err := k.ask(t, tables[0]); err == nil {
			t.Error("a file with a wrong checksum gave an answer")
		}
	}

	k = &keptFile{content: text, identity: "3"}
	k.expect(t, "plain", 1, 10, tables[4])
	from, to := bytes.Index(text, []byte("COPY public.t1"))+1000, bytes.Index(text, []byte("COPY public.t3"))+1000
	k.content = slices.Concat(text[:from], text[from+1:to], []byte("x"), text[to:])
	k.expect(t, "with tables that have moved", 1, 10, tables[2], tables[4])
}

func TestIdentityOfAFile(t *testing.T) {
	path := save(t, []byte("one"))
	identify := func() (identity string) {
		for handle := must(os.Open(path)); ; time.Sleep(10 * time.Millisecond) {
			if identity = outline.Identify(handle, must(handle.Stat())); identity != "" {
				must(0, handle.Close())
				return identity
			}
		}
	}
	before, modified := identify(), must(os.Stat(path)).ModTime()
	if again := identify(); again != before {
		t.Errorf("got %q and then %q", before, again)
	}
	handle := must(os.OpenFile(path, os.O_WRONLY, 0))
	must(io.WriteString(handle, "two"))
	must(0, handle.Close())
	must(0, os.Chtimes(path, modified, modified))
	if identify() == before {
		t.Error("a file that was rewritten with its old size and time has its old identity")
	}
}
