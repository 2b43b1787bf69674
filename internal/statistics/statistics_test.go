package statistics

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

func TestShapesHoldNoValues(t *testing.T) {
	for _, c := range []struct {
		kind         sqltype.Kind
		values, want []string
	}{
		{sqltype.Int4, []string{"1234", "-17", "88123"}, []string{"-10000", "90000"}},
		{sqltype.Numeric, []string{"0.031", "NaN", "0.07"}, []string{"0.03", "0.08"}},
		{sqltype.Float8, []string{"Infinity"}, nil},
		{sqltype.Timestamp, []string{"1987-06-05 04:03:02", "infinity", "2001-02-03 00:00:00"}, []string{"1987-01-01", "2002-01-01"}},
		{sqltype.Text, []string{"12", "secret"}, nil},
	} {
		column := &Column{Name: "a\nb", Distinct: 12345, Common: c.values[:1], Shares: []float64{0.5}, Bounds: c.values[1:]}
		comment := strings.TrimPrefix(column.Comment(sqltype.Of(c.kind), Shapes), "\n    -- "+Directive)
		got, err := Parse(comment)
		if diff := cmp.Diff(&Column{Name: "a\nb", Distinct: 12000, Bounds: c.want}, got); err != nil || diff != "" || strings.Contains(comment, "\n") {
			t.Errorf("%q gave %q: %v\n%s", c.values, comment, err, diff)
		}
	}
}

func TestNonsenseIsRefused(t *testing.T) {
	for _, text := range []string{"", `{"nulls":2}`, `{"distinct":-1}`, `{"common":["a"]}`, `{"common":["a"],"shares":[-1]}`} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
