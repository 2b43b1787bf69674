package arrow

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/columnar"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// DuckDB, which reads the Parquet files in the command's tests, cannot read this format without a download.
func TestArrowReadsBack(t *testing.T) {
	for _, c := range []struct{ sql, text, arrowType, want string }{
		{"bool", "t", "bool", "true"},
		{"int2", "-2", "int16", "-2"},
		{"int4", "-4", "int32", "-4"},
		{"int8", "-8", "int64", "-8"},
		{"oid", "4294967295", "uint32", "4294967295"},
		{"float4", "0.5", "float32", "0.5"},
		{"float8", "0.1", "float64", "0.1"},
		{"numeric(5,2)", "-1.25", "decimal(5, 2)", `"-1.25"`},
		{"numeric(30,2)", "-123456789012345678901234.25", "decimal(30, 2)", `"-123456789012345678901234.25"`},
		{"numeric", "1.50", "utf8", `"1.50"`},
		{"bytea", `\x00ff`, "binary", `"AP8="`},
		{"date", "1969-12-31", "date32", `"1969-12-31"`},
		{"time", "01:02:03.000004", "time64[us]", `"01:02:03.000004"`},
		{"timestamp", "2024-01-02 03:04:05", "timestamp[us]", `"2024-01-02T03:04:05"`},
		{"timestamptz", "2024-01-02 03:04:05+01", "timestamp[us, tz=UTC]", `"2024-01-02T02:04:05Z"`},
		{"uuid", "f0000000-0000-4000-8000-000000000001", "extension<arrow.uuid>", `"f0000000-0000-4000-8000-000000000001"`},
		{"jsonb", "[1]", "extension<arrow.json[storage_type=utf8]>", "[1]"},
		{"int2[]", "{1,NULL,2}", "list<item: int16, nullable>", "[1,null,2]"},
		{"text[]", "{}", "list<item: utf8, nullable>", "[]"},
	} {
		t.Run(c.sql, func(t *testing.T) {
			var written bytes.Buffer
			column := columnar.ColumnOf("c", sqltype.Read(new(sqltext.NewCursor(c.sql)), sqltype.Named))
			file, err := columnar.NewFile("arrow", &written, []columnar.Column{column}, nil)
			check(t, err)
			batch := file.NewBatch(0)
			for range 2 {
				batch.Vectors[0].Null()
				check(t, batch.EndRows(1))
				batch.Vectors[0].Parse(new(eval.Env), c.text)
				check(t, batch.EndRows(1))
			}
			check(t, batch.Flush())
			check(t, file.Finish())

			reader, err := ipc.NewFileReader(bytes.NewReader(written.Bytes()))
			check(t, err)
			record, err := reader.RecordBatch(0)
			check(t, err)
			got, err := json.Marshal(record.Column(0))
			check(t, err)
			if want := strings.ReplaceAll("[null,?,null,?]", "?", c.want); string(got) != want || record.Column(0).DataType().String() != c.arrowType {
				t.Errorf("got %s %s, want %s %s", record.Column(0).DataType(), got, c.arrowType, want)
			}
		})
	}
}
