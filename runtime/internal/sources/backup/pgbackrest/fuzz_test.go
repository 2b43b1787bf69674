package pgbackrest

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// archiveInfo is as pgBackRest 2.45 wrote it.
const archiveInfo = `[backrest]
backrest-format=5
backrest-version="2.45"

[db]
db-id=1
db-system-id=7725293589172067349
db-version="15"

[db:history]
1={"db-id":7725293589172067349,"db-version":"15"}

[backrest]
backrest-checksum="7bdffbee771b7b336a32edd330d6d30a74175a2d"
`

func FuzzSections(f *testing.F) {
	for _, text := range []string{archiveInfo, "\ufeff" + strings.ReplaceAll(archiveInfo, "\n", "\r\n")} {
		if _, err := parseSections(text); err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if sections, err := parseSections(text); err == nil && sections["db"]["db-id"] != "1" {
			t.Error("the checksum missed a change")
		}
	})
}

func FuzzDecrypt(f *testing.F) {
	f.Add([]byte(saltMark + "12345678" + "sixteen of bytes"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if content, err := decrypt(bytes.NewReader(data), "secret"); err == nil {
			if text, err := io.ReadAll(content); err == nil && (len(text) >= len(data)-16 || len(text) < len(data)-32) {
				t.Errorf("made %d bytes of %d", len(text), len(data))
			}
		}
	})
}

func TestAPathInAManifestLeadsNowhere(t *testing.T) {
	for key, value := range map[string]string{"pg_data/../../outside": `{"size":1}`, "pg_data/PG_VERSION": `{"reference":"../../outside","size":1}`} {
		sum := sha1.Sum(fmt.Appendf(nil, `{"backrest":{"backrest-format":5},"target:file":{%q:%s}}`, key, value))
		text, folder := fmt.Sprintf("[backrest]\nbackrest-format=5\nbackrest-checksum=\"%x\"\n[target:file]\n%s=%s\n", sum, key, value), t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "backup.manifest"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		dir, err := Backup{folder: files.Local(folder), Label: "."}.Open(nil)
		if err == nil {
			_, err = dir.Join("PG_VERSION").Open()
		}
		if err == nil || !strings.Contains(err.Error(), "leads outside") {
			t.Errorf("for %s=%s, got error %v", key, value, err)
		}
	}
}
