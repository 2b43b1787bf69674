package declared

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Samples collects lines of COPY text, by the table that they belong to.
type Samples map[*Table]*tableSample

type tableSample struct {
	columns              []schema.Sample // of those that are not generated
	places, lines, bytes int
}

// Add takes neighbouring lines, if it is plain whose they are.
func (samples Samples) Add(s *Schema, lines []string) {
	owners := s.Fitting(lines[0])
	if len(owners) != 1 {
		return
	}
	r := s.tables[owners[0]]
	if samples[r] == nil {
		samples[r] = &tableSample{columns: make([]schema.Sample, len(r.Columns))}
	}
	sample := samples[r]
	sample.places++
	for _, line := range lines {
		fields := strings.Split(line, "\t")
		if !r.fits(fields) {
			return
		}
		sample.lines, sample.bytes = sample.lines+1, sample.bytes+len(line)+1
		for i, field := range fields {
			if field == copyin.NullField {
				sample.columns[i].AddNull()
			} else {
				sample.columns[i].Add(field, sample.places)
			}
		}
	}
}

// Measure describes the tables that enough lines came from. Each call of Add stands for stride bytes.
func (samples Samples) Measure(stride int64, into map[table.Name]*Measured) {
	const leastPlaces = 8
	for r, sample := range samples {
		if sample.places < leastPlaces {
			continue
		}
		m := &Measured{float64(sample.places) * float64(stride) * float64(sample.lines) / float64(sample.bytes), map[string]*statistics.Column{}}
		next := sample.columns
		for _, c := range r.Columns {
			if !c.Generated {
				m.Columns[c.Name], next = next[0].Summarize(&c, m.Rows), next[1:]
			}
		}
		into[schema.TableName(r.Name)] = m
	}
}
