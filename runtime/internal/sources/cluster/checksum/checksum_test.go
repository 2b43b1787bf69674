package checksum

import (
	"math/rand/v2"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// The tests of package cluster verify pages that a server wrote.
func TestTwinsAgree(t *testing.T) {
	random, page := rand.NewChaCha8([32]byte{}), new(heap.Block)
	for range 200 {
		_, _ = random.Read(page[:]) // never fails
		if got, want := fold(page, &seeds), foldGo(page, &seeds); got != want {
			t.Fatalf("got %#x, but the Go twin gives %#x", got, want)
		}
	}
}

func BenchmarkOf(b *testing.B) {
	page := new(heap.Block)
	b.SetBytes(heap.PageSize)
	for b.Loop() {
		Of(page, 0)
	}
}
