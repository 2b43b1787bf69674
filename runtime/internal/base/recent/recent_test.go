package recent

import (
	"strconv"
	"strings"
	"sync"
	"testing"
	"unsafe"
)

func TestFewTextsCompileOnce(t *testing.T) {
	var cache Cache[string]
	compiled := 0
	buffer := []byte{0}
	for i := range 100 {
		buffer[0] = byte('a' + i%4)
		got := cache.Get(unsafe.String(&buffer[0], 1), func(text string) string { compiled++; return text })
		want := string(buffer)
		buffer[0] = 0
		if *got != want {
			t.Fatalf("got %q, want %q", *got, want)
		}
	}
	if compiled != 4 {
		t.Errorf("compiled 4 texts %d times", compiled)
	}
}

func TestEvictionKeepsAnswersRight(t *testing.T) {
	var cache Cache[string]
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for i := range 5000 {
				text := strings.Repeat("a", i%200) + strconv.Itoa(i%1000)
				if got := *cache.Get(text, strings.ToUpper); got != strings.ToUpper(text) {
					t.Errorf("%q gave %q", text, got)
				}
			}
		})
	}
	workers.Wait()
}
