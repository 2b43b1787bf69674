package statistics

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// shape returns what may be published. It is coarse, so that it seldom changes when the table is analyzed again.
func (c *Column) shape(t sqltype.Type) Column {
	shape := Column{
		Name: c.Name, Distinct: significant(c.Distinct), NullShare: significant(c.NullShare),
		Width: math.Round(c.Width), Correlation: math.Round(c.Correlation*10) / 10,
	}
	switch values := slices.Concat(c.Common, c.Bounds); {
	case IsNumber(t):
		shape.Bounds = numbersAround(values)
	case isDate(t):
		shape.Bounds = yearsAround(values)
	}
	return shape
}

// significant rounds to two digits.
func significant(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64) // it has just been printed
	return rounded
}

// numbersAround returns a range whose ends have one significant digit, or nil.
func numbersAround(values []string) []string {
	const largest, smallest = 1e18, 1e-9
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if x, err := strconv.ParseFloat(value, 64); err == nil && math.Abs(x) < largest {
			low, high = min(low, x), max(high, x)
		}
	}
	if low > high {
		return nil
	}
	power := int(math.Floor(math.Log10(max(-low, high, smallest))))
	step := math.Pow10(power)
	text := func(steps float64) string { return strconv.FormatFloat(steps*step, 'f', max(-power, 0), 64) }
	return []string{text(math.Floor(low / step)), text(math.Floor(high/step) + 1)}
}

// yearsAround returns a range of whole years, or nil.
func yearsAround(values []string) []string {
	var years []int
	for _, value := range values {
		digits, _, _ := strings.Cut(value, "-")
		if year, err := strconv.Atoi(digits); err == nil && !strings.HasSuffix(value, "BC") {
			years = append(years, year)
		}
	}
	if years == nil {
		return nil
	}
	return []string{fmt.Sprintf("%04d-01-01", slices.Min(years)), fmt.Sprintf("%04d-01-01", slices.Max(years)+1)}
}
