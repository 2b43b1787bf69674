package api_test

import (
	"flag"
	"fmt"
	"testing"
	"time"
)

var (
	trials   = flag.Int("trials", 50, "how many times TestDamage damages each kind of source")
	seed     = flag.Int("seed", 0, "the seed of TestDamage's first trial")
	checkptr = flag.Bool("checkptr", false, "have TestDamage check every use of unsafe pointers, which takes a build of its own")
)

// TestDamage runs the tests under testdata/damage on freshly generated code.
func TestDamage(t *testing.T) {
	var timeout time.Duration
	if deadline, ok := t.Deadline(); ok {
		timeout = time.Until(deadline) * 9 / 10 // so that it is the trial that reports a hang
	}
	args := []string{"-count=1", "-timeout", timeout.String()}
	if *checkptr {
		args = append(args, "-gcflags=all=-d=checkptr")
	}
	args = append(args, "-args", fmt.Sprint("-trials=", *trials), fmt.Sprint("-seed=", *seed))
	output, err := goIn(t, "testdata/damage", filesOf(t, inputIn(t, "damage")), "test", args...)
	t.Log(output)
	if err != nil {
		t.Fatal(err)
	}
}
