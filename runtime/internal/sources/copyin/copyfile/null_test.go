package copyfile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/copyfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/scantest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func TestWordsThatMayMeanNull(t *testing.T) {
	for _, c := range []struct{ rows, options, want string }{
		{rows: "1,NULL\n2,NULL\n", want: "column name has NULL without quotes"},
		{rows: "1,a\r\n2,NULL\r\n", want: "set null='NULL'"},
		{rows: "1,a\n2,\\N", want: `set null='\N'`},
		{rows: strings.Repeat("1,abcd\n", 20000) + "2,NULL\n", want: "set null='NULL'"},
		{rows: "1,\"NULL\"\n2,\"\\N\"\n3,Null\n4,NULLS\n5,\n"},
		{rows: "1,NULL\n", options: "null=NULL"},
		{rows: "1,NULL\n", options: "null=''"},
	} {
		var warnings []string
		r := scantest.New(scantest.Typed("id", arith.Int4Type), scantest.Typed("name", text.Type))
		r.Query.Warn = func(message string) { warnings = append(warnings, message) }
		options, err := copyfile.ParseOptions(c.options)
		if err != nil {
			t.Fatal(err)
		}
		part, err := copyfile.Open("t.csv", strings.NewReader("id,name\n"+c.rows), options, r.Query, r.Request)
		if err == nil {
			_, err = r.Rows(t.Context(), r.Scan(part))
		}
		lacks := func(warning string) bool { return !strings.Contains(warning, c.want) }
		if err != nil || len(warnings) != min(len(c.want), 1) || slices.ContainsFunc(warnings, lacks) {
			t.Errorf("%.40q with %q: got %q, %v; want %q", c.rows, c.options, warnings, err, c.want)
		}
	}
}
