package memory

import (
	"slices"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]Size{
		"100": 100, "512kB": 512 << 10, "512k": 512 << 10, "64 MB": 64 << 20, "1.5GiB": 3 << 29,
		"": 0, "MB": 0, "0": 0, "-1MB": 0, "1kM": 0, "NaN": 0, "1e30": 0,
	} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestPoolKeepsToItsBudget(t *testing.T) {
	pool := NewPool(NewBudget(16*pageSize), pageSize)
	defer pool.Close()
	account := Account{Owner: NewOwner(pool)}
	for _, size := range []int{1, 5 * pageSize, pageSize} {
		for pool.Used()+int64(pool.Rounded(size)) <= pool.Limit() {
			array := NewArray[byte](&account, size)
			if slices.Max(array.Items) != 0 {
				t.Fatal("a new array is not zero")
			}
			array.Items[size-1] = 1
		}
		if fault.Catch(func() { account.Alloc(size) }) == nil {
			t.Errorf("%d bytes were given past the budget", size)
		}
		if resident := pool.Used() + int64(len(pool.warm)*pageSize); resident > pool.Limit() {
			t.Errorf("%d bytes are resident", resident)
		}
		account.FreeAll()
		if pool.Used() != 0 || pool.Peak() != pool.Limit() {
			t.Errorf("%d bytes are held, after a peak of %d", pool.Used(), pool.Peak())
		}
	}
}
