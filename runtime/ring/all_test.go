package ring_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/pgspecialize/specialize/runtime/ring"
)

func TestAllYieldsEveryMessageAndThenTheError(t *testing.T) {
	want := []int{0, 1, 40, 5000, 8, 64, 65}
	for _, size := range []int{0, 8, 24, 40} { // runs of one length, which wrap
		want = append(want, slices.Repeat([]int{size}, 100)...)
	}
	for _, closing := range []error{nil, errors.New("broken")} {
		w, r := ring.New(256)
		go func() {
			for _, size := range want {
				_ = w.Write(make([]byte, size)) // a lost message shows below
			}
			_ = w.CloseWithError(closing)
		}()
		var sizes []int
		var last error
		for message, err := range r.All() {
			last = err
			if err == nil {
				sizes = append(sizes, len(message))
			}
		}
		if !slices.Equal(sizes, want) || !errors.Is(last, closing) {
			t.Errorf("got %v and %v, want %v and %v", sizes, last, want, closing)
		}
	}
}
