package source

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/sources/union"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Shard is one of the sources of a Union.
type Shard struct {
	// Name is the value of specialize_shard in its rows, and stands for it in messages.
	Name string
	DB   *DB
}

// Union returns a DB in which each table is the UNION ALL of the shards' tables, except
// that the replicated ones are read from the first shard alone. Closing it closes the shards.
//
// The first shard also gives the schema, the encoding and the collation. A query fails, and
// names the shard, if another cannot be read or has a table whose columns differ.
func Union(shards []Shard, replicated ...string) (*DB, error) {
	if len(shards) == 0 {
		return nil, errors.New("a union needs at least one shard")
	}
	var members []union.Shard
	named, given := map[string]bool{}, map[*DB]bool{}
	for i, shard := range shards {
		switch {
		case shard.Name == "" || shard.DB == nil:
			return nil, fmt.Errorf("shard %d needs a name and a DB", i)
		case named[shard.Name] || given[shard.DB]:
			return nil, fmt.Errorf("shard %s: its name or its DB is given twice", shard.Name)
		}
		named[shard.Name], given[shard.DB] = true, true
		members = append(members, union.Opened(shard.Name, table.SourceOf(shard.DB)))
	}
	return table.NewDB(owner{union.Of(members, slices.Clone(replicated)), slices.Clone(shards)}), nil
}

// owner is a union that closes its shards.
type owner struct {
	table.Source
	shards []Shard
}

func (o owner) Close() (err error) {
	for _, shard := range o.shards {
		err = errors.Join(err, shard.DB.Close())
	}
	return err
}
