package system

import "github.com/pgspecialize/specialize/runtime/internal/fault"

// OfOneShard returns a value that a group's primary key determines. The key does so only within
// a shard, so the least and the greatest hash of those that the group's rows come from must be equal.
func OfOneShard[T any](v T, least, greatest int64, table string) T {
	if least != greatest {
		panic(fault.Newf("23505", "the query groups by the primary key of %s and reads other columns of it, but several shards have the same key: "+
			"add specialize_shard or those columns to GROUP BY, or name the table with --replicated", table))
	}
	return v
}
