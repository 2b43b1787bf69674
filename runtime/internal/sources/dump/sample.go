package dump

import (
	"bytes"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// sampleSizes estimates the size of each section of a plain file from lines at
// even distances, since finding the sections would take as long as a query.
// It returns nil if it recognises too few lines.
func sampleSizes(f file, dataStart int64, declared *declared.Schema) map[label]int64 {
	const samples, sampleSize = 256, 4 << 10
	stride, sizes, recognised := (f.size-dataStart)/samples, map[label]int64{}, 0
	for _, name := range declared.Stored() {
		sizes[labelOf(name)] = stride / 4 // a table that no sample falls in is less than a stride
	}
	for i := range int64(samples) {
		sample, err := f.readAt(dataStart+i*stride+stride/2, sampleSize)
		if err != nil {
			return nil // the query will report it
		}
		_, sample, _ = bytes.Cut(sample, []byte("\n"))
		line, _, _ := bytes.Cut(sample, []byte("\n"))
		owners := possibleOwners(string(line), declared)
		for _, name := range owners {
			sizes[labelOf(name)] += stride / int64(len(owners))
		}
		recognised += min(len(owners), 1)
	}
	if recognised < samples*9/10 {
		return nil
	}
	return sizes
}

// sampleRows measures the tables of a plain file of COPY data from lines at even distances.
func sampleRows(f file, dataStart int64, schema *declared.Schema, into map[table.Name]*declared.Measured) {
	const places, sampleSize = 512, 2 << 10
	stride, samples := max((f.size-dataStart)/places, sampleSize), declared.Samples{}
	for at := dataStart; at < f.size; at += stride {
		text, err := f.readAt(at, sampleSize)
		if err != nil {
			return // the query will report it
		}
		if lines := strings.Split(string(text), "\n"); len(lines) > 2 {
			samples.Add(schema, lines[1:len(lines)-1])
		}
	}
	samples.Measure(stride, into)
}

// possibleOwners returns the tables that a line of data may belong to.
func possibleOwners(line string, declared *declared.Schema) (owners []table.Name) {
	const enough = 300 // for the longest name
	if t := sqltext.NewCursor(line[:min(len(line), enough)]); t.Accept("insert into") {
		name := t.Name()
		for _, stored := range declared.Stored() {
			if stored.Table == name.Name && (name.Schema == "" || name.Schema == stored.Schema) {
				owners = append(owners, stored)
			}
		}
		return owners
	}
	return declared.Fitting(line)
}
