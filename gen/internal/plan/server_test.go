package plan

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/pgtest/recorded"
)

var (
	rounds = flag.Int("rounds", 3, "how many sets of random tables to query")
	seed   = flag.Uint64("seed", 1, "the seed of the first set")
)

const queriesPerRound = 150

func randomTables(random *rand.Rand) (schema, inserts string, tables map[string][]map[string]cell) {
	tables = map[string][]map[string]cell{}
	for i, rows := range []int{7, 5, 4, random.IntN(3)} {
		name := fmt.Sprint("t", i)
		schema += fmt.Sprintf("CREATE TABLE %s(\n-- specialize:rows %d\na int NOT NULL, b int, c int8);\n", name, 1<<random.IntN(20))
		for range rows {
			value := func() cell { return []cell{{}, number(0), number(1), number(2), number(3)}[random.IntN(5)] }
			r := map[string]cell{"a": number(float64(random.IntN(4))), "b": value(), "c": value()}
			tables[name] = append(tables[name], r)
			inserts += fmt.Sprintf("INSERT INTO %s VALUES (%s, %s, %s);\n", name, r["a"], r["b"], r["c"])
		}
	}
	return schema, inserts, tables
}

func ask(t *testing.T, session *recorded.Session, sql string) (rows []string, ok bool) {
	t.Helper()
	answer := session.Ask(t, sql, func(conn *pgx.Conn) []string {
		result := conn.PgConn().ExecParams(t.Context(), sql, nil, nil, nil, nil).Read()
		return append([]string{strconv.FormatBool(result.Err == nil)}, mapped(result.Rows, func(values [][]byte) string {
			return list(values, func(value []byte) string { return cell{valid: value != nil, text: string(value)}.String() })
		})...)
	})
	return answer[1:], answer[0] == "true"
}

func answer(p *Plan, tables map[string][]map[string]cell) (lines []string, raised dataError) {
	defer func() {
		if r := recover(); r != nil {
			raised, _ = r.(dataError)
			if raised == "" {
				panic(fmt.Sprintf("%v in\n%s\n%s", r, p.Query.SQL, p))
			}
		}
	}()
	in := interpreter{p, tables, map[*ir.Column]*ir.Expr{}, map[*Join][]row{}, map[*Recursive][]row{}}
	return mapped(in.run(p.Root), func(r row) string { return list(in.values(r, mapped(p.Output, ir.RefTo)), cell.String) }), ""
}

// Random queries must get the server's answers, with default choices and with random ones.
func TestAgainstServer(t *testing.T) {
	session := recorded.Open(t)
	session.Exec(t, "SET jit = off")
	outcomes := map[string]int{}
	for round := range uint64(*rounds) {
		w := &writer{Rand: rand.New(rand.NewPCG(*seed+round, 0))}
		ddl, inserts, tables := randomTables(w.Rand)
		session.Exec(t, "DROP TABLE IF EXISTS t0, t1, t2, t3;"+ddl+inserts)
		schema := schemaOf(ddl)
		for range queriesPerRound {
			sql, ordered := w.statement()
			want, ok := ask(t, session, sql)
			if !ok {
				outcomes["failed on the server"]++
				continue
			}
			query, err := checked(schema, sql)
			if err != nil {
				t.Fatalf("%s: %v", sql, err)
			}
			// The queries must not depend on how many choices the planner has.
			choosing := &writer{Rand: rand.New(rand.NewPCG(w.Uint64(), 0))}
			outcomes[compareWith(t, choosing, query, tables, want, ordered)]++
		}
	}
	t.Log(outcomes)
	if outcomes["same"] < *rounds*queriesPerRound/2 {
		t.Errorf("too few queries were compared: %v", outcomes)
	}
}

func compareWith(t *testing.T, w *writer, query *ir.Query, tables map[string][]map[string]cell, want []string, ordered bool) string {
	t.Helper()
	forced := map[string]Forced{}
	for range 3 {
		p, err := Build(query, Options{Forced: forced})
		if err != nil {
			return err.Error()[strings.Index(err.Error(), " ")+1:]
		}
		verify(t, p)
		got, raised := answer(p, tables)
		if raised != "" { // the server's own plan decides which rows reach a subquery
			return string(raised)
		}
		if !ordered {
			slices.Sort(got)
			slices.Sort(want)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s\n%s\n got %q\nwant %q\nfrom %v", query.SQL, p, got, want, tables)
		}
		for _, c := range p.Choices {
			forced[c.Name] = Forced{Value: w.pick(c.Alternatives...)}
		}
	}
	return "same"
}
