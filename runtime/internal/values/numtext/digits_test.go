package numtext

import (
	"math"
	"strconv"
	"testing"
)

func TestAppendInt(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64}
	for part := range int64(10000) {
		for scale := int64(1); scale <= 1e12; scale *= 1e4 {
			values = append(values, part*scale, -part*scale-part, part*scale-1)
		}
	}
	for _, v := range values {
		if got, want := string(AppendInt([]byte("x"), v)), "x"+strconv.FormatInt(v, 10); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
