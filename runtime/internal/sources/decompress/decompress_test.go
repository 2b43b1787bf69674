package decompress

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
)

const content = "id,name\n1,a\n"

// written is what the reference libraries make of content.
var written = map[Method]string{
	XZ:    "\xfd\x37\x7a\x58\x5a\x00\x00\x04\xe6\xd6\xb4\x46\x02\x00\x21\x01\x16\x00\x00\x00\x74\x2f\xe5\xa3\x01\x00\x0b\x69\x64\x2c\x6e\x61\x6d\x65\x0a\x31\x2c\x61\x0a\x00\x65\x5d\x41\x22\x72\x26\xf1\xba\x00\x01\x24\x0c\xa6\x18\xd8\xd8\x1f\xb6\xf3\x7d\x01\x00\x00\x00\x00\x04\x59\x5a",
	Bzip2: "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xc8\xbb\xe2\xeb\x00\x00\x04\xd9\x00\x00\x10\x00\x04\x20\x00\x26\x23\x20\x00\x31\x06\x4c\x41\x01\xe9\x34\x20\x42\xe7\xc3\x5e\x2e\xe4\x8a\x70\xa1\x21\x91\x77\xc5\xd6",
}

func zipOf(t *testing.T, names ...string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, name := range names {
		file, err := archive.Create(name)
		if err == nil && !strings.HasSuffix(name, "/") {
			_, err = io.WriteString(file, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func readAll(stream io.Reader) (string, error) {
	r, err := Sniff(stream, false)
	if err != nil {
		return "", err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	return string(data), err
}

func TestContentIsWholeOrAnError(t *testing.T) {
	for _, data := range []string{written[XZ], written[Bzip2], zipOf(t, "a/", "a/t.csv", "__MACOSX/a/._t.csv")} {
		file := io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))
		for _, stream := range []io.Reader{file, bytes.NewBufferString(data)} {
			if got, err := readAll(stream); got != content || err != nil {
				t.Errorf("%q: got %q, %v", data[:3], got, err)
			}
		}
		for size := MagicSize; size < len(data); size++ {
			if got, err := readAll(strings.NewReader(data[:size])); err == nil {
				t.Errorf("%q cut at %d of %d bytes gave %q", data[:3], size, len(data), got)
			}
		}
	}
}

func TestAZipArchiveHoldsOneFile(t *testing.T) {
	for data, message := range map[string]string{
		zipOf(t, "a.csv", "b.csv"): `several files, such as "a.csv" and "b.csv"`,
		zipOf(t, "a/"):             "no file",
		zipOf(t, "[Content_Types].xml", "xl/workbook.xml"): "workbook",
	} {
		if _, err := readAll(strings.NewReader(data)); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}
