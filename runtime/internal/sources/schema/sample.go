package schema

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/pgspecialize/specialize/internal/statistics"
)

// Sample is some of a column's values, taken from places that each hold neighbouring rows.
type Sample struct {
	values []string
	places []int
	nulls  int
}

// Add adds a value. They must come in stored order.
func (s *Sample) Add(value string, place int) {
	s.values, s.places = append(s.values, value), append(s.places, place)
}

// AddNull adds a NULL.
func (s *Sample) AddNull() { s.nulls++ }

// Map replaces the values by their text, if they were added in another form.
func (s *Sample) Map(texts func([]string) []string) { s.values = texts(s.values) }

// Summarize describes a column of a table with some number of rows. It returns nil for an empty sample.
func (s *Sample) Summarize(column *Column, rows float64) *statistics.Column {
	sampled := float64(len(s.values) + s.nulls)
	if sampled == 0 {
		return nil
	}
	c := &statistics.Column{Name: column.Name, NullShare: float64(s.nulls) / sampled}
	if len(s.values) == 0 {
		return c
	}
	// Equal neighbours count as one sighting, or a clustered column would seem to have few values.
	counts, sightings, bytes := map[string]int{}, map[string]int{}, 0
	for i, value := range s.values {
		counts[value]++
		bytes += len(value)
		if i == 0 || value != s.values[i-1] || s.places[i] != s.places[i-1] {
			sightings[value]++
		}
	}
	c.Distinct, c.Width = distinctValues(sightings, min(sampled/rows, 1)), float64(column.Length)
	if column.Length <= 0 {
		c.Width = math.Ceil(float64(bytes) / float64(len(s.values)))
	}
	c.Common = commonValues(counts, sightings, c.Distinct)
	for _, value := range c.Common {
		c.Shares = append(c.Shares, float64(counts[value])/sampled)
		delete(counts, value)
	}
	order := s.order(column)
	c.Correlation = correlation(order)
	for _, i := range order {
		if counts[s.values[i]] > 0 {
			c.Bounds = append(c.Bounds, s.values[i])
		}
	}
	return c
}

// distinctValues is the estimator of Haas and Stokes, which ANALYZE uses too.
func distinctValues(sightings map[string]int, sampledShare float64) float64 {
	all, once := 0.0, 0.0
	for _, count := range sightings {
		all += float64(count)
		if count == 1 {
			once++
		}
	}
	return math.Round(all * float64(len(sightings)) / (all - once + once*sampledShare))
}

// commonValues returns all the values if they are few, and else those that stand out.
func commonValues(counts, sightings map[string]int, distinct float64) []string {
	const leastSightings = 10
	values := slices.Collect(maps.Keys(counts))
	if distinct > statistics.MaxValues {
		values = slices.DeleteFunc(values, func(value string) bool { return sightings[value] < leastSightings })
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return values[:min(len(values), statistics.MaxValues)]
}

// order returns the positions of the values from least to greatest. Dates are near enough in order as text.
func (s *Sample) order(column *Column) []int {
	positions, numbers := make([]int, len(s.values)), make([]float64, len(s.values))
	for i, value := range s.values {
		if positions[i] = i; statistics.IsNumber(column.Type) {
			numbers[i], _ = strconv.ParseFloat(value, 64)
		}
	}
	slices.SortFunc(positions, func(a, b int) int {
		return cmp.Or(cmp.Compare(numbers[a], numbers[b]), cmp.Compare(s.values[a], s.values[b]), a-b)
	})
	return positions
}

// correlation is Spearman's, between the ranks of values and their positions.
func correlation(order []int) float64 {
	n, squares := float64(len(order)), 0.0
	for rank, position := range order {
		squares += math.Pow(float64(rank-position), 2)
	}
	return max(1-6*squares/max(n*(n*n-1), 1), -1)
}
