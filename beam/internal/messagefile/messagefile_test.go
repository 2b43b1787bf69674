package messagefile

import (
	"bytes"
	"slices"
	"testing"
)

func TestOnlyAWholeFileIsRead(t *testing.T) {
	for _, messages := range [][][]byte{nil, {[]byte("first"), {}, bytes.Repeat([]byte{0xff}, 300)}} {
		var buffer bytes.Buffer
		if err := Write(&buffer, slices.Values(messages)); err != nil {
			t.Fatal(err)
		}
		file := buffer.Bytes()
		if got, err := Read(bytes.NewReader(file)); err != nil || !slices.EqualFunc(got, messages, bytes.Equal) {
			t.Errorf("got %q and %v, want %q", got, err, messages)
		}
		for i := range file {
			if got, err := Read(bytes.NewReader(file[:i])); err == nil {
				t.Errorf("%d bytes of %d gave %q", i, len(file), got)
			}
			// So a second writer leaves a hole, by starting afresh under the first.
			holed := slices.Concat(file[:i], make([]byte, len(file)-i))
			if got, err := Read(bytes.NewReader(holed)); err == nil && !slices.EqualFunc(got, messages, bytes.Equal) {
				t.Errorf("zeros from byte %d gave %q", i, got)
			}
		}
	}
}
