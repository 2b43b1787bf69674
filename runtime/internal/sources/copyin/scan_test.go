package copyin_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/scantest"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const (
	binaryHeader = copyin.Signature + "\x00\x00\x00\x00\x00\x00\x00\x02--"
	binaryRow    = "\x00\x02" + "\x00\x00\x00\x04\x00\x00\x00\x07" + "\x00\x00\x00\x01x"
	binaryData   = binaryHeader + binaryRow + binaryRow + "\xff\xff"
)

func idAndNote() *scantest.Reader {
	id := scantest.Typed("id", arith.Int4Type)
	id.NotNull = true
	return scantest.New(id, scantest.Typed("note", text.Type))
}

func TestErrorsNameThePlace(t *testing.T) {
	many := strings.Repeat("1\ta\\nb\n", 5000)
	for _, c := range []struct {
		format     copyin.Format
		data, want string
	}{
		{copyin.Text, many + "x\ty\n", `f: table public.t, line 5001, column id: invalid input syntax for type integer: "x"`},
		{copyin.Text, many + "\\N\ty\n", `line 5001, column id: null value in column "id"`},
		{copyin.Text, many + "1\n", `line 5001: missing data for column "note"`},
		{copyin.Text, many + strings.Repeat("\t", 3000) + "\n", `line 5001: extra data`},
		{copyin.Text, "1\ta\n\\.\n2\tb\n", `line 2: data follows the end-of-copy marker`},
		{copyin.Text, "1\ta\r\n2\tb\n", `line 2: literal newline found in data`},
		{copyin.CSV, "1,\"a\nb\"\n2,\xe9\n", `line 3, column note: invalid byte sequence for encoding "UTF8": 0xe9`},
		{copyin.CSV, "1,a\n2,\"b\n3,c\n", `line 2: unterminated CSV quoted field`},
		{copyin.Binary, binaryHeader + binaryRow + "\x00\x03", `row 2 at offset 36: row field count is 3, expected 2`},
		{copyin.Binary, binaryHeader + binaryRow + "\x00\x02\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff", `row 2 at offset 36, column id: null value`},
		{copyin.Binary, binaryData + "x", `received copy data after EOF marker`},
	} {
		for _, size := range []int{3, 1 << 20} {
			if _, err := read(t, idAndNote(), copyin.NewDialect(c.format), c.data, size); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("reads of %d: got %v, want %s", size, err, c.want)
			}
		}
	}
}

func TestEveryTruncationFails(t *testing.T) {
	for size := range len(binaryData) + 1 {
		r := idAndNote()
		rows, err := r.Rows(t.Context(), r.Scan(&copyin.Part{Data: strings.NewReader(binaryData[:size]), Dialect: copyin.NewDialect(copyin.Binary)}))
		if whole := size == len(binaryData); whole != (err == nil) || whole && len(rows) != 2 {
			t.Errorf("%q: %q, %v", binaryData[:size], rows, err)
		}
	}
	r := idAndNote()
	broken := io.MultiReader(strings.NewReader("7\tx\n"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := r.Rows(t.Context(), r.Scan(&copyin.Part{Data: broken})); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v, want the reader's error", err)
	}
}

func TestPartsHaveTheirOwnColumns(t *testing.T) {
	r, closed := idAndNote(), 0
	part := func(data string, columns ...string) *copyin.Part {
		return &copyin.Part{Data: strings.NewReader(data), Columns: columns, Close: func() error { closed++; return nil }}
	}
	value := string(copyin.AppendField(nil, "\\N\t\r\n"))
	rows, err := r.Rows(t.Context(), r.Scan(part("1\ta\n"), part(""), part(value+"\t-\t2\n", "note", "other", "id"), part("3\n", "id")))
	want := []string{`"1" "a"`, `"2" "\\N\t\r\n"`}
	if !slices.Equal(rows, want) || closed != 4 || err == nil || !strings.Contains(err.Error(), `no column "note"`) {
		t.Errorf("got %q, %v, with %d parts closed", rows, err, closed)
	}
}

func TestAnExpressionsErrorIsLeftAlone(t *testing.T) {
	r, raised := idAndNote(), fault.Newf(fault.DivisionByZero, "division by zero")
	scan := r.Scan(&copyin.Part{Data: strings.NewReader("bad\ta\n")})
	defer scan.Close()
	_, err := scan.Work(t.Context(), &table.Deformers{Text: func(rows *fields.Text) { rows.Next(); panic(raised) }})
	if err == nil || err.Error() != raised.Message {
		t.Errorf("got %v", err)
	}
}

func TestMemory(t *testing.T) {
	r, d := idAndNote(), copyin.NewDialect(copyin.Text)
	r.Query.Budget = memory.NewBudget(int64(r.Request.BufferSize))
	if _, err := read(t, r, d, strings.Repeat("1\ta\n", 1e5), 1<<20); err != nil {
		t.Errorf("short rows do not fit in the buffer size: %v", err)
	}
	_, err := read(t, r, d, "1\ta\n2\t"+strings.Repeat("a", 1e5)+"\n", 1<<20)
	if err == nil || !strings.Contains(err.Error(), "line 2: a single row") {
		t.Errorf("got %v for a row over the budget", err)
	}
}

func TestASlowPipeDeliversAndCanBeCancelled(t *testing.T) {
	pipe, writer := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, closed, flushed := idAndNote(), make(chan struct{}), make(chan int, 1)
	scan := r.Scan(&copyin.Part{Data: pipe, Close: func() error { close(closed); return nil }})
	rows := 0
	deformers := r.Deformers(func(string) { rows++ })
	deformers.Flush = func() { flushed <- rows }
	go func() {
		fmt.Fprint(writer, "1\ta\n2")
		if rows := <-flushed; rows != 1 {
			t.Errorf("%d rows before the flush", rows)
		}
		fmt.Fprint(writer, "\t")
		cancel()
	}()
	if _, err := scan.Work(ctx, deformers); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := errors.Join(scan.Close(), writer.Close()); err != nil {
		t.Error(err)
	}
	<-closed
}

// fuzz checks that neither the rows nor the verdict depend on the size of reads.
func fuzz(f *testing.F, format copyin.Format, seed string) {
	f.Add(seed, uint8(0), false)
	f.Add(strings.Repeat(seed, 60), uint8(40), true)
	f.Fuzz(func(t *testing.T, data string, size uint8, backslashes bool) {
		d := copyin.NewDialect(format)
		if backslashes {
			d.Escape = '\\'
		}
		want, wantErr := read(t, textColumns("a", "b"), d, data, len(data)+1)
		got, err := read(t, textColumns("a", "b"), d, data, int(size)+1)
		if !slices.Equal(got, want) || (err == nil) != (wantErr == nil) {
			t.Errorf("got %q, %v; in one read %q, %v", got, err, want, wantErr)
		}
	})
}

func FuzzText(f *testing.F)   { fuzz(f, copyin.Text, "a\\\n\\x41\t\\N\r\né\t\\\\\r\n") }
func FuzzCSV(f *testing.F)    { fuzz(f, copyin.CSV, "\"a\n\"\"\",\r\né,\"\\\\\"\n") }
func FuzzBinary(f *testing.F) { fuzz(f, copyin.Binary, binaryData) }

func BenchmarkSplit(b *testing.B) {
	for name, format := range map[string]copyin.Format{"text": copyin.Text, "csv": copyin.CSV} {
		d := copyin.NewDialect(format)
		var data []byte
		for i := range 100_000 {
			comment := "carefully final deposits detect slyly"[:10+i*7%27]
			if format == copyin.CSV && i%9 == 0 {
				comment = `"` + comment + `, again"`
			}
			line := fmt.Sprintf("%d|%d|7706|1|%d|%d.23|0.04|0.02|N|O|1996-03-13|1996-02-12|1996-03-22|DELIVER IN PERSON|TRUCK|%s\n",
				i, i*7919%200000, i*31%50, i*613%100000, comment)
			data = append(data, strings.ReplaceAll(line, "|", string(d.Delimiter))...)
		}
		b.Run(name, func(b *testing.B) {
			r, rows := textColumns(strings.Split("abcdefghijklmnop", "")...), string(data)
			r.Request.Wanted, r.Request.BufferSize = []int{4, 5, 6, 7, 8, 9, 10}, 1<<20
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				scan := r.Scan(&copyin.Part{Data: strings.NewReader(rows), Dialect: d})
				_, err := scan.Work(b.Context(), &table.Deformers{Text: func(rows *fields.Text) {
					for rows.Next() {
						continue
					}
				}})
				err = errors.Join(err, scan.Close())
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
