package dump

import (
	"archive/tar"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// renamed returns a table of contents in which its only data file has another name.
func renamed(toc []byte, name string) []byte {
	counted := append(binary.LittleEndian.AppendUint32([]byte{0}, uint32(len(name))), name...)
	return regexp.MustCompile(`(?s)\x00.\x00\x00\x00\d+\.dat`).ReplaceAllLiteral(toc, counted)
}

// testNamesStayInFolder puts good data outside the dump, which must not be read.
func (s *shop) testNamesStayInFolder(t *testing.T) {
	dir, zone := s.dump(t, "-Fd", "-Z0", "-tzone"), s.table("zone")
	tocPath, outside := filepath.Join(dir, contentsFile), filepath.Join(filepath.Dir(dir), "outside")
	toc, data := must(os.ReadFile(tocPath)), must(filepath.Glob(filepath.Join(dir, "[0-9]*.dat")))[0]
	must(0, os.Link(data, outside))
	must(0, os.Rename(data, filepath.Join(dir, "inside")))
	for link, target := range map[string]string{"near": "inside", "relative": "../outside", "absolute": outside, "up": ".."} {
		must(0, os.Symlink(target, filepath.Join(dir, link)))
	}
	for _, name := range []string{"../outside", outside, "relative", "absolute", "up/outside"} {
		must(0, os.WriteFile(tocPath, renamed(toc, name), 0o600))
		fromFile(dir, "").expectError(t, "escapes", zone)
	}
	must(0, os.WriteFile(tocPath, renamed(toc, "near"), 0o600))
	fromFile(dir, "").expect(t, zone)

	must(0, os.Rename(tocPath, outside+".toc"))
	must(0, os.Symlink(outside+".toc", tocPath))
	fromFile(dir, "").expectError(t, "escapes", zone)
}

// testNamesStayInTar does the same for a tar file, whose names only ever mean its members.
func (s *shop) testNamesStayInTar(t *testing.T) {
	var members [][]byte
	for r := tar.NewReader(bytes.NewReader(s.output(t, "pg_dump", "-Ft", "-tzone"))); ; {
		if _, err := r.Next(); errors.Is(err, io.EOF) {
			break
		}
		members = append(members, must(io.ReadAll(r)))
	}
	toc, data, zone := members[0], members[1], s.table("zone")
	outside := save(t, data)
	t.Chdir(filepath.Dir(outside))
	pack := func(name string, member tar.Header) opener {
		var out bytes.Buffer
		w, contents := tar.NewWriter(&out), renamed(toc, name)
		must(0, w.WriteHeader(&tar.Header{Name: contentsFile, Size: int64(len(contents))}))
		must(w.Write(contents))
		must(0, w.WriteHeader(&member))
		must(w.Write(data[:member.Size]))
		must(0, w.Close())
		must(0, os.WriteFile("packed", out.Bytes(), 0o600))
		return fromFile("packed", "")
	}
	for _, name := range []string{outside, filepath.Base(outside), filepath.Join("..", filepath.Base(filepath.Dir(outside)), filepath.Base(outside))} {
		pack(name, tar.Header{Name: "other"}).expectError(t, "is missing", zone)
	}
	pack("link", tar.Header{Name: "link", Typeflag: tar.TypeSymlink, Linkname: filepath.Base(outside)}).expectError(t, "cut short", zone)
	pack("../member", tar.Header{Name: "../member", Size: int64(len(data))}).expect(t, zone)
}
