package engine

import (
	"github.com/pgspecialize/specialize/runtime/internal/operators/prune"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A partitioned table, as the generator describes one to ask what a scan would skip.
type (
	// Relation is a table or a partition.
	Relation = table.Relation
	// RelationColumn is a column of a Relation.
	RelationColumn = table.Column
	// PartitionKey says how a Relation divides its rows.
	PartitionKey = table.PartitionKey
	// PartitionStrategy is PostgreSQL's letter for a way of partitioning.
	PartitionStrategy = table.Strategy
	// Bound says which rows a partition holds.
	Bound = table.Bound
	// BoundValue is one value of a Bound.
	BoundValue = table.BoundValue
)

// The kinds of BoundValue other than a literal.
const (
	NullBound = table.Null
	MinBound  = table.MinValue
	MaxBound  = table.MaxValue
)

// Unpruned returns the partitions of root that a scan with a restriction reads.
func Unpruned(env *eval.Env, root *Relation, restriction Restriction) []*Relation {
	return prune.Relations(env, root, false, restriction)
}
