package emit_test

import (
	"os/exec"
	"regexp"
	"testing"
)

// The speed of generated code rests on these being inlined, which no other test would notice.
func TestHotHelpersAreInlined(t *testing.T) {
	output, err := exec.Command("go", "build", "-gcflags=-S", "../../../generated/shop").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if !regexp.MustCompile(`CALL\s+\S+heap\.\(\*Page\)\.Generic|heap\.\(\*Rows\)`).Match(output) {
		t.Fatal("the listing has no deformer")
	}
	called := regexp.MustCompile(`CALL\s+\S+/(heap\.Tuple\.\w+|heap\.\(\*Page\)\.(Tuple|Items|Filled)|numeric\.\(\*(Shape|Decoder)\)\.\w+|` +
		`accum\.\(\*Sum\)\.AddScaled|agg\.\(\*Table\)\.(Start|Next|Cell|Preload)|record\.\(\*Text\)\.Get|gather\.\(\*Sender\)\.Add|join\.\(\*(lookup|dense)\)\.\w+)\(SB\)`)
	seen := map[string]bool{}
	for _, match := range called.FindAllSubmatch(output, -1) {
		if name := string(match[1]); !seen[name] {
			seen[name] = true
			t.Errorf("%s is called, not inlined", name)
		}
	}
}
