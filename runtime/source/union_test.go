package source_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/generated/shop"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

func storesIn(name, rows string) source.Shard {
	return source.Shard{Name: name, DB: source.Tables(source.Reader("stores", strings.NewReader(rows), "format=csv"))}
}

func TestUnionOfSuppliedTables(t *testing.T) {
	db, err := source.Union([]source.Shard{storesIn("north", "1,Oslo,2020-01-01\n"), storesIn("south", "1,Rome,2020-01-01\n2,,2020-01-01\n")})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var cities []string
	for store, failure := range shop.ScanStores(t.Context(), db, run.Workers(1)) {
		if err = failure; err == nil {
			cities = append(cities, store.City)
		}
	}
	if len(cities) == 0 || !slices.Equal(cities, []string{"Oslo", "Rome"}[:len(cities)]) ||
		err == nil || !strings.HasPrefix(err.Error(), "shard south: ") || !strings.Contains(err.Error(), `null value in column "city"`) {
		t.Errorf("got %q and the error %v", cities, err)
	}
}

func TestUnionRefusesWrongShards(t *testing.T) {
	one := storesIn("one", "")
	for cause, shards := range map[string][]source.Shard{
		"at least one":          nil,
		"shard 1 needs a name":  {one, {Name: "two"}},
		"shard one: its name":   {one, storesIn("one", "")},
		"its DB is given twice": {one, {Name: "two", DB: one.DB}},
	} {
		if _, err := source.Union(shards); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got the error %v, want %q", err, cause)
		}
	}
}
