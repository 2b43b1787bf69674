package copyfile_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/copyfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/scantest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const (
	header = "id,shop_name,day,total\n"
	body   = "1,Café,2024-02-01,1234.5\n2,,2024-02-03,1.125\n"
	clean  = header + body
)

var cleanRows = []string{`"1" "Café" "2024-02-01" "1234.5"`, `"2" NULL "2024-02-03" "1.125"`}

func read(t *testing.T, name, data, options string, readSize int) ([]string, error) {
	id := scantest.Typed("id", arith.Int4Type)
	id.NotNull = true
	r := scantest.New(id, scantest.Typed("shop_name", text.Type), scantest.Typed("day", datetime.DateType), scantest.Typed("total", numeric.Type))
	parsed, err := copyfile.ParseOptions(options)
	if err != nil {
		return nil, err
	}
	part, err := copyfile.Open(name, scantest.Trickle(data, readSize), parsed, r.Query, r.Request)
	if err != nil {
		return nil, err
	}
	return r.Rows(t.Context(), r.Scan(part))
}

func with(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func littleEndian(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct{ data, options, wantErr string }{
		{data: clean},
		{data: body},
		{data: strings.TrimSpace(clean)},
		{data: "\ufeff" + with("\n", "\r\n")},
		{data: with("\n", "\r")},
		{data: littleEndian("\ufeff" + with(",", "\t", "\n", "\r\n"))},
		{data: littleEndian(clean)},
		{data: "sep=|\n" + with(",", "|")},
		{data: with(",,", "\t\\N\t", ",", "\t")},
		{data: strings.NewReplacer(",,", "\t\\N\t", ",", "\t").Replace(body)},
		{data: `" ID","Shop Name",DAY ,Total` + "\n" + body},
		{data: "total,note,day,shop_name,id\n1234.5,x,2024-02-01,Café,1\n1.125,y,2024-02-03,,2\n"},
		{data: "Sales,,,\nMade on Monday\n\n" + with("\n", "\n\n,,,\n")},
		{data: "\n" + body},
		{data: "a,b,c,d\n" + body, options: "(FORMAT csv, HEADER)"},
		{data: clean, options: `csv,header=match,delimiter=,,quote=",escape=\`},
		{data: "junk\n" + body, options: "skip=1, header false"},
		{data: "Café;1;2024-02-01;1234.5\nnil;2;2024-02-03;1.125\n", options: `DELIMITER ';', NULL 'nil', columns (shop_name, "id", day, total)`},
		{data: with("é", "\xe9"), options: "encoding=windows-1252"},
		{data: with(",,", `,"",`), options: "force_null=*"},
		{data: with(",", ";", "1234.5", "1.234,5", ".", ","), options: "delimiter=;,decimal=,"},
		{data: with("1234.5", `"1,234.5"`), options: "decimal=point"},
		{data: with("2024-02-01", "01/02/2024"), options: "date-order=DMY"},

		{data: with("2024-02-01", "01/02/2024"), wantErr: "date-order"},
		{data: with("é", "\xe9"), wantErr: "encoding=win1252"},
		{data: with("é", "\x81"), options: "encoding=win1252", wantErr: `line 2: character with byte sequence 0x81`},
		{data: with(",", ";"), wantErr: `line 3, column total: "1.125" may have a decimal or a thousands separator`},
		{data: with("1234.5", `"1,234.5"`), wantErr: "decimal=point"},
		{data: clean, options: "decimal=comma", wantErr: `"1234.5" is not a number`},
		{data: with("1.125", "NULL"), wantErr: "null='NULL'"},
		{data: with("1.125", `""`), wantErr: "force_null=*"},
		{data: "a,b,c,d\n" + body, wantErr: "set header"},
		{data: with("total", "totals"), wantErr: `no column "total" (did you mean "totals"?)`},
		{data: with("total", "ID"), wantErr: `names column "id" twice`},
		{data: with("total", "Total"), options: "header=match", wantErr: "column name mismatch"},
		{data: clean + clean, wantErr: "line 4: the header appears again"},
		{data: with(",", "\t", "é", `\t`), wantErr: "format=text or format=csv"},
		{data: with(",,", `|\N|`, ",", "|"), options: "delimiter=|", wantErr: "format=text or format=csv"},
		{data: with(",,", `|\N|`, ",", "|"), options: "delimiter=|,format=text"},
		{data: copyin.Signature, options: "csv", wantErr: "format=binary"},
		{data: clean, options: "delimeter=;", wantErr: `did you mean "delimiter"`},
		{data: clean, options: "format=text,quote=x", wantErr: "need format=csv"},
		{data: clean, options: "columns=(id,dya)", wantErr: `did you mean "day"`},
	} {
		for _, size := range []int{1, 1 << 20} {
			rows, err := read(t, "data", c.data, c.options, size)
			if c.wantErr == "" && (err != nil || !slices.Equal(rows, cleanRows)) || c.wantErr != "" && (err == nil || !strings.Contains(err.Error(), c.wantErr)) {
				t.Errorf("%q with %q in reads of %d: got %q, %v; want error %q", c.data, c.options, size, rows, err, c.wantErr)
			}
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(clean, "")
	f.Add("sep=;\r\nTitle\r\nid;day\r\n", "header,decimal=,")
	f.Add(littleEndian("\ufeff"+body), `(NULL E'\\N', force_null (id), skip 1)`)
	f.Fuzz(func(t *testing.T, data, options string) {
		want, wantErr := read(t, "data", data, options, len(data)+1)
		got, err := read(t, "data", data, options, 1)
		if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
			t.Errorf("got %q, %v; in one read %q, %v", got, err, want, wantErr)
		}
	})
}
