package codectest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// column is what the server makes of some literals of one type.
type column struct {
	info       codec.Info
	modifier   int32
	rejections []string // for each literal, the server's message or nothing
	samples    []sample
}

// sample is one accepted literal, in each form that the server gives it.
type sample struct {
	literal, text, sent, stored, json string
	rank                              int
}

func (o *Oracle) fill(t testing.TB, sqlType string, literals []string, ordered bool) (c column) {
	t.Helper()
	const sampleParts = 6
	parts := o.Ask(t, fmt.Sprintf("%s %t %q", sqlType, ordered, literals), func(conn *pgx.Conn) []string {
		parts := []string{createSamples(t, conn, sqlType)}
		for id, literal := range literals {
			parts = append(parts, insertSample(t, conn, id, literal))
		}
		return append(parts, selectSamples(t, conn, ordered)...)
	})
	if _, err := fmt.Sscan(parts[0], &c.modifier, &c.info.OID, &c.info.Length, &c.info.Align); err != nil {
		t.Fatal(err)
	}
	c.rejections = parts[1 : 1+len(literals)]
	for row := range slices.Chunk(parts[1+len(literals):], sampleParts) {
		id, idErr := strconv.Atoi(row[0])
		rank, rankErr := strconv.Atoi(row[5])
		if err := errors.Join(idErr, rankErr); err != nil {
			t.Fatal(err)
		}
		c.samples = append(c.samples, sample{literal: literals[id], text: row[1], sent: row[2], stored: row[3], json: row[4], rank: rank})
	}
	return c
}

// createSamples returns the modifier of the new column, and its type's OID, length and alignment.
func createSamples(t testing.TB, conn *pgx.Conn, sqlType string) (description string) {
	t.Helper()
	const query = `SELECT concat_ws(' ', atttypmod, atttypid, attlen, 1 << strpos('csid', attalign::text) - 1)
		FROM pg_attribute WHERE attrelid = to_regclass($1) AND attname = 'v'`
	_, err := conn.Exec(t.Context(), "DROP TABLE IF EXISTS samples; CREATE TEMP TABLE samples(id int, v "+sqlType+")")
	if err := errors.Join(err, conn.QueryRow(t.Context(), query, "samples").Scan(&description)); err != nil {
		t.Fatal(err)
	}
	return description
}

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// insertSample returns the server's message if it rejects the literal.
func insertSample(t testing.TB, conn *pgx.Conn, id int, literal string) (message string) {
	t.Helper()
	line := strconv.Itoa(id) + "\t" + copyEscapes.Replace(literal) + "\n"
	_, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(line), "COPY samples FROM STDIN")
	if rejection, ok := errors.AsType[*pgconn.PgError](err); ok {
		return rejection.Message
	}
	if err != nil {
		t.Fatal(err)
	}
	return ""
}

func selectSamples(t testing.TB, conn *pgx.Conn, ordered bool) (fields []string) {
	t.Helper()
	const textFormat, binaryFormat = 0, 1
	rank := "0"
	if ordered {
		rank = "dense_rank() OVER (ORDER BY v)"
	}
	// Asked to detoast, pageinspect gives a varlena's payload without its header.
	query := `SELECT id, v, v, t_attrs[2], to_json(v), ` + rank + `
		FROM generate_series(0, pg_relation_size('samples')::int / 8192 - 1) page,
			heap_page_item_attrs(get_raw_page('samples', page), 'samples', true) item
		JOIN samples ON samples.ctid = item.t_ctid ORDER BY id`
	formats := []int16{textFormat, textFormat, binaryFormat, binaryFormat, textFormat, textFormat}
	result := conn.PgConn().ExecParams(t.Context(), query, nil, nil, nil, formats).Read()
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	for _, field := range slices.Concat(result.Rows...) {
		fields = append(fields, string(field))
	}
	return fields
}
