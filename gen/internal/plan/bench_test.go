package plan

import (
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/pgtest"
)

// chainJoin joins tables on one column, which puts them all in one class.
func chainJoin(tables []string) string {
	sql := "SELECT count(*) FROM " + tables[0] + " r0"
	for i, table := range tables[1:] {
		sql += fmt.Sprintf(" JOIN %s r%d ON r%[2]d.a = r%d.a", table, i+1, i)
	}
	return sql + " WHERE r0.a IN (1, 2)"
}

var benchmarkTables = []int{4, 8, 10, 12, 17}

// serverPlanning returns the milliseconds that the server takes to plan a
// query for the second time, when its catalog caches are full.
func serverPlanning(b *testing.B, server *pgtest.Server, database, sql string) float64 {
	explain := "EXPLAIN (SUMMARY, COSTS OFF) " + sql + ";"
	output := must(server.Psql(database, explain+explain))
	times := regexp.MustCompile(`Planning Time: ([\d.]+) ms`).FindAllStringSubmatch(output, -1)
	if len(times) != 2 {
		b.Fatalf("no planning time in %.200q", output)
	}
	return must(strconv.ParseFloat(times[1][1], 64))
}

func BenchmarkPartitionedJoin(b *testing.B) {
	server := pgtest.Start(b, "-c", "max_locks_per_transaction=1024")
	for _, partitions := range []int{1, 4, 32, 256, 1024} {
		var ddl strings.Builder
		var tables []string
		for t := range 17 {
			tables = append(tables, fmt.Sprint("t", t))
			fmt.Fprintf(&ddl, "CREATE TABLE t%d(a int, b int) PARTITION BY LIST (a);\n", t)
			for p := range partitions {
				fmt.Fprintf(&ddl, "CREATE TABLE t%d_%d PARTITION OF t%[1]d FOR VALUES IN (%[2]d);\n", t, p)
			}
		}
		schema, database := schemaOf(ddl.String()), fmt.Sprint("p", partitions)
		server.Run(b, "CREATE DATABASE "+database)
		must(server.Psql(database, ddl.String()))
		for _, n := range benchmarkTables {
			query := must(checked(schema, chainJoin(tables[:n])))
			b.Run(fmt.Sprintf("tables=%d/partitions=%d", n, partitions), func(b *testing.B) {
				for b.Loop() {
					must(Build(query, Options{}))
				}
				b.ReportMetric(serverPlanning(b, server, database, chainJoin(tables[:n])), "server-ms")
			})
		}
	}
}

// indexedLink is the rival of link.within: for each relation, a bitmap of the members that read it.
type indexedLink struct {
	*link
	readers [maxRelations]uint64
}

func (l *indexedLink) within(s relations) *ir.Expr {
	for rest := s; rest != 0; rest &= rest - 1 {
		for readers := l.readers[rest.first()]; readers != 0; readers &= readers - 1 {
			if m := l.members[bits.TrailingZeros64(readers)]; m.reads.within(s) {
				return m.expr
			}
		}
	}
	return nil
}

// BenchmarkMemberLookup looks in every subset of the tables for a member of a
// class that two of them share, as a foreign key's is, or that all do.
func BenchmarkMemberLookup(b *testing.B) {
	for _, tables := range benchmarkTables {
		for _, members := range []int{2, tables} {
			l := &indexedLink{link: &link{}}
			for i := range members {
				table := (i + 1) * (tables - 1) / members
				if members == tables {
					table = i
				}
				l.members = append(l.members, member{ir.Bool(true), 1 << table})
				l.readers[table] |= 1 << i
			}
			run := func(name string, within func(relations) *ir.Expr) {
				b.Run(fmt.Sprintf("tables=%d/members=%d/%s", tables, members, name), func(b *testing.B) {
					for s := relations(0); b.Loop(); s++ {
						within(s & (1<<tables - 1))
					}
				})
			}
			run("linear", l.link.within)
			run("indexed", l.within)
		}
	}
}
