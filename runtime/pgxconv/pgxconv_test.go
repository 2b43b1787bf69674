package pgxconv_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/pgxconv"
)

// fetch scans a literal into a target, and returns the server's text for it.
func fetch(t *testing.T, conn *pgx.Conn, sqlType, literal string, target any) (text string) {
	t.Helper()
	query := "SELECT v, concat(v) FROM (SELECT $1::text::" + sqlType + ") s(v)"
	if err := conn.QueryRow(t.Context(), query, literal).Scan(target, &text); err != nil {
		t.Errorf("scanning %s into %T: %v", literal, target, err)
	}
	return text
}

// send checks the text that the server gives for an argument.
func send(t *testing.T, conn *pgx.Conn, sqlType string, argument any, want string) {
	t.Helper()
	var got string
	query := "SELECT CASE WHEN v IS NULL THEN 'NULL' ELSE concat(v) END FROM (SELECT $1::" + sqlType + ") s(v)"
	if err := conn.QueryRow(t.Context(), query, argument).Scan(&got); err != nil || got != want {
		t.Errorf("sending %T: got %s, %v; want %s", argument, got, err, want)
	}
}

// direct checks a type as a scan target and an argument: bare, nullable and in an array.
func direct[T any](t *testing.T, conn *pgx.Conn, sqlType string, literals ...string) {
	t.Helper()
	for _, literal := range literals {
		roundTrip[T](t, conn, sqlType, literal)
		roundTrip[pg.Null[T]](t, conn, sqlType, literal)
		if !strings.HasPrefix(sqlType, "json") { // see Array.Value
			roundTrip[pg.Array[T]](t, conn, sqlType+"[]", fmt.Sprintf("{%q,NULL}", literal))
		}
		var grid pg.Array[T]
		want := fetch(t, conn, sqlType+"[]", fmt.Sprintf("[0:0][1:2]={{%q,NULL}}", literal), &grid)
		send(t, conn, sqlType+"[]", grid.String(), want)
	}
	roundTrip[pg.Null[pg.Array[T]]](t, conn, sqlType+"[]", "{}")
	null := pg.Null[T]{Valid: true}
	if err := conn.QueryRow(t.Context(), "SELECT NULL::"+sqlType).Scan(&null); err != nil || null.Valid {
		t.Errorf("scanning NULL into %T: %v, %v", null, null, err)
	}
	send(t, conn, sqlType, null, "NULL")
}

func roundTrip[T any](t *testing.T, conn *pgx.Conn, sqlType, literal string) {
	t.Helper()
	var v T
	want := fetch(t, conn, sqlType, literal, &v)
	if got := pg.Some(v).String(); got != want {
		t.Errorf("%T prints as %s, on the server %s", v, got, want)
	}
	send(t, conn, sqlType, v, want)

	var again pg.Null[T]
	first, err := json.Marshal(pg.Some(v))
	if err == nil {
		err = json.Unmarshal(first, &again)
	}
	if second, _ := json.Marshal(again); err != nil || string(first) != string(second) {
		t.Errorf("%T: JSON %s reads back as %s, %v", v, first, second, err)
	}
}

func TestDirectUse(t *testing.T) {
	conn := pgtest.Start(t).Connect(t)
	direct[bool](t, conn, "bool", "t")
	direct[int16](t, conn, "int2", "-7")
	direct[int64](t, conn, "int8", "-9223372036854775808")
	direct[uint32](t, conn, "oid", "3000000000")
	direct[float32](t, conn, "float4", "0.1", "-Infinity")
	direct[float64](t, conn, "float8", "1e15", "123456789", "NaN")
	direct[string](t, conn, "text", `a "b"`, "", "NULL")
	direct[pg.Numeric](t, conn, "numeric", "12.50", "-1e40", "NaN", "-Infinity")
	direct[pg.Money](t, conn, "money", "-1234.5")
	direct[pg.Date](t, conn, "date", "2024-02-29", "0044-03-15 BC", "infinity")
	direct[pg.Time](t, conn, "time", "13:45:00.5", "24:00")
	direct[pg.TimeTZ](t, conn, "timetz", "13:45-03:30")
	direct[pg.Timestamp](t, conn, "timestamp", "2024-02-29 13:45:00.000001", "-infinity")
	direct[pg.TimestampTZ](t, conn, "timestamptz", "2024-02-29 13:45+02", "infinity")
	direct[pg.Interval](t, conn, "interval", "1 year 2 mons -3 days 04:05:06.7", "-00:00:01", "0")
	direct[pg.UUID](t, conn, "uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
	direct[pg.Inet](t, conn, "inet", "10.1.2.3/24", "::1")
	direct[pg.Inet](t, conn, "cidr", "10.1/16")
	direct[pg.Bytea](t, conn, "bytea", `\x00ff5c`, "")
	direct[pg.JSON](t, conn, "jsonb", `{"a": [1.50]}`, `"x"`)
	direct[pg.JSON](t, conn, "json", `{"a":  1}`)
}

func converts[T, U any](t *testing.T, conn *pgx.Conn, sqlType string, to func(T) U, from func(U) pg.Null[T], literals ...string) {
	t.Helper()
	for _, literal := range literals {
		var theirs U
		want := fetch(t, conn, sqlType, literal, &theirs)
		if got := from(theirs).String(); got != want {
			t.Errorf("from %T: got %s, want %s", theirs, got, want)
		}
		send(t, conn, sqlType, pgxconv.Null(from(theirs), to), want)
	}
	send(t, conn, sqlType, pgxconv.Null(from(*new(U)), to), "NULL")
}

func TestConversions(t *testing.T) {
	conn := pgtest.Start(t).Connect(t)
	converts(t, conn, "numeric", pgxconv.Numeric, func(v pgtype.Numeric) pg.Null[pg.Numeric] {
		n, err := pgxconv.FromNumeric(v)
		if err != nil {
			t.Error(err)
		}
		return n
	}, "12.50", "0", "-1e40", "NaN", "Infinity", "-Infinity")
	converts(t, conn, "date", pgxconv.Date, pgxconv.FromDate, "2024-02-29", "0044-03-15 BC", "infinity", "-infinity")
	converts(t, conn, "timestamp", pgxconv.Timestamp, pgxconv.FromTimestamp, "1969-02-28 13:45:00.5", "infinity", "-infinity")
	converts(t, conn, "timestamptz", pgxconv.TimestampTZ, pgxconv.FromTimestampTZ, "2024-02-29 13:45+02", "infinity", "-infinity")
	converts(t, conn, "time", pgxconv.Time, pgxconv.FromTime, "13:45:00.5", "24:00")
	converts(t, conn, "interval", pgxconv.Interval, pgxconv.FromInterval, "1 mon -3 days 04:05", "infinity")
	converts(t, conn, "uuid", pgxconv.UUID, pgxconv.FromUUID, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
	converts(t, conn, "date[]",
		func(a pg.Array[pg.Date]) pgtype.Array[pgtype.Date] { return pgxconv.Array(a, pgxconv.Date) },
		func(a pgtype.Array[pgtype.Date]) pg.Null[pg.Array[pg.Date]] {
			return pgxconv.FromArray(a, pgxconv.FromDate)
		},
		"{}", "{2024-01-01,NULL}", "[0:1][1:1]={{infinity},{2024-01-01}}")
}
