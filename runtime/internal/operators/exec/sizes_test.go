package exec

import (
	"runtime"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/options"
)

func TestALargerBudgetGivesEachWorkerMore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(64))
	before := 0
	for budget := int64(512 * kB); budget <= 1024*mB; budget *= 2 {
		s, err := chooseSizes(&Needs{Operators: 1, Gathers: 1, BlockSize: 64 * mB}, options.Set{Memory: budget})
		if err != nil {
			t.Fatal(err)
		}
		share := s.Operators / s.Workers
		if share < before*5/4 || s.Block > share/16 || int64(s.Operators+s.Workers*(s.ScanBuffer+s.Ring)) > budget {
			t.Errorf("after a share of %d comes %+v", before, s)
		}
		before = share
	}
}
