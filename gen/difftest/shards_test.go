package difftest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// TestShardColumn reads specialize_shard under random plans, on a server that has it as a real column.
func TestShardColumn(t *testing.T) {
	if *from != "shards" {
		t.Skip("it runs with -from shards")
	}
	const path, plansOfEach = "testdata/shards/column.txtar", 4
	script, _ := readCases(t, path)
	server := pgtest.Start(t)
	server.Run(t, script)
	sharded := shardsOf(t, server)
	names := "'{" + strings.Join(append([]string{sharded.location}, sharded.shards...), ",") + "}'::text[]"
	for _, table := range []string{"users", "orders"} {
		script += fmt.Sprintf(`ALTER TABLE %s RENAME TO stored_%[1]s;
			CREATE TABLE %[1]s AS SELECT *, (%s)[ntile(4) OVER (ORDER BY ctid)] AS specialize_shard FROM stored_%[1]s;`, table, names)
	}
	o, counts := newOracle(t, script, fixedZone), newTally(t)
	// A program that is generated from a dump has loops for text in place of those for pages.
	for _, schemaFrom := range []source{sharded, {location: sharded.shards[0]}} {
		_, trials := readCases(t, slices.Repeat([]string{path}, plansOfEach)...)
		build(t, schemaFrom, false, trials)
		for _, tr := range trials {
			if !tr.compare(t, o, counts, sharded) {
				t.Error("the server rejects", tr.SQL)
			}
		}
	}
}
