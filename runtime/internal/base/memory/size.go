package memory

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Size is a byte count, written as PostgreSQL writes one: 1kB is 1024 bytes.
type Size int64

var units = []string{"B", "kB", "MB", "GB", "TB"}

func (s Size) String() string {
	amount, unit := float64(s), 0
	for amount >= 1024 && unit < len(units)-1 {
		amount /= 1024
		unit++
	}
	return strings.TrimSuffix(strconv.FormatFloat(amount, 'f', 1, 64), ".0") + units[unit]
}

// ParseSize reads a size such as 64MB, 1.5GiB or 512k. A bare number is bytes.
func ParseSize(text string) (Size, error) {
	number := strings.TrimRight(strings.ToLower(text), "kmgtib ")
	suffix := strings.TrimSpace(strings.ToLower(text)[len(number):])
	amount, err := strconv.ParseFloat(number, 64)
	for i, unit := range units {
		letter := strings.TrimSuffix(strings.ToLower(unit), "b")
		if suffix != letter && suffix != letter+"b" && suffix != letter+"ib" {
			continue
		}
		if bytes := math.Ldexp(amount, 10*i); err == nil && bytes >= 1 && bytes < 1<<62 {
			return Size(bytes), nil
		}
	}
	return 0, fmt.Errorf("%q is not a size such as 512kB, 64MB or 2GB", text)
}
