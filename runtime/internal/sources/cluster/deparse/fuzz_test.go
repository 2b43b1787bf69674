package deparse

import (
	"os"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

func realCatalog(f *testing.F) *syscat.Catalog {
	server := pgtest.Start(f)
	catalog, err := fault.Try(func() *syscat.Catalog {
		script, err := os.ReadFile("../testdata/schema.sql")
		fault.Check(err)
		server.Run(f, string(script))
		fault.Check(server.Stop())
		stopped, err := syscat.Stopped(files.Local(server.DataDir))
		fault.Check(err)
		catalog, err := syscat.Open(stopped, "")
		fault.Check(err)
		return catalog
	})
	if err != nil {
		f.Fatal(err)
	}
	return catalog
}

func FuzzTrees(f *testing.F) {
	d := newDeparser(realCatalog(f))
	for _, tree := range d.viewQueries() {
		f.Add(tree)
	}
	for _, class := range d.catalog.Relations {
		f.Add(class.Bound)
	}
	f.Add(`({QUERY :commandType 1 :rtable ({RTE :rtekind 2 :joinaliasvars ({VAR :varno 1 :varattno 1})})
		:targetList ({TARGETENTRY :expr {VAR :varno 1 :varattno 1}})})`)
	f.Fuzz(func(t *testing.T, tree string) {
		if sql, ok := d.write(tree, d.view); ok == strings.HasPrefix(sql, "specialize_unsupported(") {
			t.Errorf("ok is %t for %s", ok, sql)
		}
		if bound := d.bound(tree); bound != "DEFAULT" && !strings.HasPrefix(bound, "FOR VALUES ") {
			t.Errorf("the bound is %s", bound)
		}
	})
}
