package backup

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

func FuzzManifest(f *testing.F) {
	for _, path := range []string{"base/5/1259", "../outside", "/etc/outside"} {
		f.Add(`{ "PostgreSQL-Backup-Manifest-Version": 1, "Files": [{ "Path": "` + path + `", "Size": 8192 }],`)
	}
	f.Fuzz(func(t *testing.T, start string) {
		m, _ := parseManifest(fmt.Appendf(nil, "%s\n\"Manifest-Checksum\": \"%x\"}\n", start, sha256.Sum256([]byte(start+"\n"))))
		for path := range m {
			if path != "" && !filepath.IsLocal(path) {
				t.Errorf("accepted the path %q", path)
			}
		}
	})
}

func FuzzIncrement(f *testing.F) {
	f.Add([]byte("\x0d\x1f\xae\xd3\x02\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x00"), uint16(3*8192), uint16(8000))
	f.Fuzz(func(t *testing.T, header []byte, size, offset uint16) {
		content := make([]byte, size)
		copy(content, header)
		file := files.Shared(bytes.NewReader(content), 0, int64(size))
		n, err := readIncrement(file, int64(size))
		if err != nil {
			return
		}
		const length = 20000
		if got, _ := (&combinedFile{n, file, file}).ReadAt(make([]byte, length), int64(offset)); int64(got) != max(0, min(length, n.size-int64(offset))) {
			t.Errorf("read %d bytes at %d, of %d", got, offset, n.size)
		}
	})
}

func FuzzBarmanInfo(f *testing.F) {
	f.Add("begin_xlog=0/5000028\nend_time=2026-12-31 02:44:51.362558+00:00\nend_xlog=0/6000000\nstatus=DONE\ntimeline=1\nversion=150018\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, finished, _ := parseBarmanInfo(text); finished && !strings.Contains(text, "DONE") && !strings.Contains(text, "WAITING_FOR_WALS") {
			t.Error("took a backup for finished")
		}
	})
}
