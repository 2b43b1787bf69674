package partition

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/dump/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

type server struct {
	*testing.T
	conn *pgx.Conn
}

func (s server) strings(query string, args ...any) []string {
	s.Helper()
	rows, _ := s.conn.Query(s.Context(), query, args...) // CollectRows reports the error
	all, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		s.Fatalf("%s: %v", query, err)
	}
	return all
}

// partition divides a table of the columns a and b, and describes it with the server's own bounds.
func (s server) partition(tree *Tree, strategy, key, keyType string, bounds []string) {
	tree.Strategy, tree.Key, tree.KeyType = strategy[0], strings.Split(key, ","), keyType
	for i, bound := range bounds {
		child := &Tree{Name: fmt.Sprintf("%s_%d", tree.Name, i)}
		if bound != "DEFAULT" {
			bound = "FOR VALUES " + bound
		}
		s.strings(fmt.Sprintf("CREATE TABLE %s PARTITION OF %s %s", child.Name, tree.Name, bound))
		stored := s.strings("SELECT pg_get_expr(relpartbound, oid) FROM pg_class WHERE relname = $1", child.Name)[0]
		child.Bound = schema.ParseBound(stored, &table.PartitionKey{Strategy: table.Strategy(tree.Strategy), Columns: tree.Key})
		if child.Bound == nil {
			s.Fatalf("cannot read %s", stored)
		}
		tree.Children = append(tree.Children, child)
		if strings.Contains(bound, "PARTITION BY HASH (b)") {
			s.partition(child, "hash", "b", "int4", moduli)
		}
	}
}

var moduli = []string{
	"WITH (modulus 2, remainder 1)", "WITH (modulus 4, remainder 0)", "WITH (modulus 4, remainder 2)",
}

func (c Condition) sql() string {
	var parts []string
	for _, arg := range c.Args {
		parts = append(parts, arg.sql())
	}
	for _, value := range c.Values {
		parts = append(parts, fmt.Sprintf("'%s'::%s", value, c.Type))
	}
	switch c.Op {
	case "and", "or":
		return "(" + strings.Join(parts, " "+c.Op+" ") + ")"
	case "null":
		return c.Column + " IS NULL"
	}
	return fmt.Sprintf("%s %s (%s)", c.Column, c.Op, strings.Join(parts, ", "))
}

type example struct {
	strategy, key, keyType string
	as                     string // the type of the values that it is compared with
	value                  string // SQL over n, from 0 to 40
	bounds                 []string
	// exact lists the operators for which only partitions with a wanted row survive.
	exact string
}

var (
	ranges = []string{"FROM (MINVALUE) TO (5)", "FROM (20) TO (30) PARTITION BY HASH (b)", "DEFAULT", "FROM (5) TO (10)", "FROM (35) TO (MAXVALUE)"}
	days   = []string{"FROM ('2000-01-03') TO ('2000-01-10')", "FROM ('2000-01-10') TO ('2000-01-20')", "DEFAULT"}

	examples = []example{
		{"range", "a", "int4", "int4", "n", ranges, "in null < <= >="},
		{"range", "a", "int2", "numeric", "n", ranges, "in null < <= >="},
		{"range", "a", "float4", "float8", "n / 10.0", []string{"FROM (0.1) TO (0.7)", "FROM (0.7) TO (2.2)", "DEFAULT"}, "null"},
		{"range", "a", "date", "timestamp", "date '2000-01-01' + n", days, "in null <= >="},
		{"range", "a", "timestamptz", "timestamptz", "date '2000-01-01' + n", days, "in null <= >="},
		{"range", "a", "text", "text", "chr(80 + n)", []string{"FROM ('P') TO ('c')", "DEFAULT"}, "null"},
		{"range", "a,b", "int4", "int8", "n", []string{"FROM (0, 0) TO (9, 1)", "FROM (9, 1) TO (20, MINVALUE)", "FROM (20, MINVALUE) TO (30, MAXVALUE)", "DEFAULT"}, ""},
		{"list", "a", "int8", "int4", "n", []string{"IN (1, 30, NULL)", "IN (2, 3, 4, 5, 6, 7, 8) PARTITION BY HASH (b)", "DEFAULT"}, "in null"},
		{"list", "a", "numeric", "numeric", "n", []string{"IN (1.0, 1.00, 3, 4, 5, 6, 7, 8, 9)", "IN (2)", "DEFAULT"}, "in null"},
		{"list", "a", "bool", "bool", "n % 2", []string{"IN (true)", "DEFAULT"}, "in null"},
		{"list", "a", "varchar", "text", "n", []string{"IN ('1', '22')", "IN ('3')", "DEFAULT"}, "in null"},
		{"hash", "a", "int2", "int8", "n - 20", moduli, "in null"},
		{"hash", "a", "int8", "int8", "(n - 20) * 12345678901234", moduli, "in null"},
		{"hash", "a", "date", "date", "date '1999-12-20' + n", moduli, "in null"},
		{"hash", "a", "date", "timestamp", "date '1999-12-20' + n", moduli, "null"},
		{"hash", "a", "timestamp", "timestamp", "date '1999-12-20' + n", moduli, "in null"},
		{"hash", "a", "timestamptz", "timestamptz", "date '1999-12-20' + n", moduli, "in null"},
		{"hash", "a", "varchar", "text", "left('é' || md5(n::text), n)", moduli, "in null"},
		{"hash", "a", "bpchar", "bpchar", "n || repeat(' ', n % 3)", moduli, "in null"},
		{"hash", "a", "uuid", "uuid", "md5(n::text)", moduli, "in null"},
		{"hash", "a", "numeric", "numeric", "n", moduli, "null"},
		{"hash", "a,b", "int4", "int4", "n", moduli, ""},
	}
)

func (e example) condition(random *rand.Rand, values []string, depth int) Condition {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	switch {
	case depth > 0:
		return Condition{Op: pick("and", "or"), Args: []Condition{e.condition(random, values, depth-1), e.condition(random, values, random.IntN(depth))}}
	case random.IntN(8) == 0:
		return Condition{Op: "in", Column: "b", Type: "int4", Values: []string{pick("0", "1", "2")}}
	case random.IntN(12) == 0:
		return Condition{Op: "null", Column: "a"}
	}
	c := Condition{Op: pick("in", "in", "<", "<=", ">", ">="), Column: "a", Type: e.as, Values: []string{pick(values...)}}
	for c.Op == "in" && random.IntN(2) == 0 {
		c.Values = append(c.Values, pick(values...))
	}
	return c
}

func TestAgainstServer(t *testing.T) {
	s := server{t, pgtest.Start(t).Connect(t)}
	for i, e := range examples {
		root := &Tree{Name: fmt.Sprint("t", i)}
		s.strings(fmt.Sprintf("CREATE TABLE %s (a %s, b int4) PARTITION BY %s (%s)", root.Name, e.keyType, e.strategy, e.key))
		s.partition(root, e.strategy, e.key, e.keyType, e.bounds)
		s.strings(fmt.Sprintf(`INSERT INTO %s SELECT CASE WHEN n >= 0 THEN (%s)::%s END, b
			FROM generate_series(-1, 40) n, generate_series(0, 15) b`, root.Name, e.value, e.keyType))
		values := s.strings(fmt.Sprintf("SELECT a::%s::text FROM %s WHERE a IS NOT NULL AND b = 0", e.as, root.Name))
		random := rand.New(rand.NewPCG(1, uint64(i)))
		for round := range 150 {
			c := e.condition(random, values, max(round%4-1, 0))
			want := s.strings(fmt.Sprintf("SELECT DISTINCT tableoid::regclass::text FROM %s WHERE %s", root.Name, c.sql()))
			got := Surviving(root, c)
			lost := slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(got, name) })
			exact := c.Column == "a" && len(want) > 0 && slices.Contains(strings.Fields(e.exact), c.Op)
			if lost || exact && len(got) != len(want) {
				t.Errorf("%s by %s, where %s: %v survive, and %v have rows", e.keyType, e.strategy, c.sql(), got, want)
				break
			}
		}
	}
}

func TestSurviving(t *testing.T) {
	span := func(name, from, to string) *Tree {
		return &Tree{Name: name, Bound: &Bound{From: []BoundValue{{Text: from}}, To: []BoundValue{{Text: to}}}}
	}
	ranged := func(children ...*Tree) *Tree {
		return &Tree{Strategy: 'r', Key: []string{"a"}, KeyType: "int4", Children: append(children, &Tree{Name: "rest", Bound: &Bound{Default: true}})}
	}
	between := Condition{Op: "and", Args: []Condition{
		{Op: ">=", Column: "a", Type: "int4", Values: []string{"10"}}, {Op: "<", Column: "a", Type: "int4", Values: []string{"20"}},
	}}
	shared := &Tree{Name: "both"}
	for want, root := range map[string]*Tree{
		"teens":                  ranged(span("units", "0", "10"), span("teens", "10", "20")),
		"unknown rest":           ranged(span("units", "0", "10"), &Tree{Name: "unknown"}),
		"units unreadable rest":  ranged(span("units", "0", "10"), span("unreadable", "10", "x")),
		"parent left both right": {Name: "parent", Children: []*Tree{{Name: "left", Children: []*Tree{shared}}, {Name: "right", Children: []*Tree{shared}}}},
	} {
		if got := strings.Join(Surviving(root, between), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
