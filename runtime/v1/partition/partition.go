// Package partition tells the generator which partitions a scan will skip, by
// the same code that prunes at run time.
//
// Like everything under runtime/v1, it is not for users.
package partition

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/prune"
	"github.com/pgspecialize/specialize/runtime/internal/search"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

// The bound of a partition.
type (
	// Bound says which of its parent's rows a partition holds.
	Bound = table.Bound
	// BoundValue is one value of a bound.
	BoundValue = table.BoundValue
)

// The kinds of BoundValue besides a literal.
const (
	Null     = table.Null
	MinValue = table.MinValue
	MaxValue = table.MaxValue
)

// Tree is a table with its partitions or inheritors.
type Tree struct {
	Name     string
	Bound    *Bound   // nil if it has none, or it is not known
	Strategy byte     // 'r', 'l' or 'h'; zero unless partitioned
	Key      []string // column names; empty for a part that cannot be pruned by
	KeyType  string   // of the first, as in pg_type
	Children []*Tree
}

// Condition is a restriction whose values are known.
type Condition struct {
	// Op is "and" or "or" over Args; "null" on Column; or "in", "<", "<=", ">"
	// or ">=" between Column and Values. Any other rules nothing out.
	Op     string
	Args   []Condition
	Column string
	Type   string   // of Values, as in pg_type
	Values []string // in the type's input syntax, without NULLs
}

// Surviving returns the names of the tables with rows of their own that a scan
// of root reads, in UTC and UTF-8. Conditions on rarer types rule nothing out here.
func Surviving(root *Tree, condition Condition) []string {
	env := new(eval.Env)
	var names []string
	for _, relation := range prune.Relations(env, relationOf(root, map[*Tree]*table.Relation{}), false, restrictionOf(env, condition)) {
		names = append(names, relation.Name.Table)
	}
	return names
}

func relationOf(tree *Tree, made map[*Tree]*table.Relation) *table.Relation {
	if r := made[tree]; r != nil {
		return r
	}
	r := &table.Relation{Name: table.Name{Table: tree.Name}, Bound: tree.Bound}
	if made[tree] = r; tree.Strategy != 0 {
		r.Key = &table.PartitionKey{Strategy: table.Strategy(tree.Strategy), Columns: tree.Key}
	}
	if len(tree.Key) > 0 {
		r.Columns = []table.Column{{Name: tree.Key[0], Type: tree.KeyType}}
	}
	for _, child := range tree.Children {
		r.Children = append(r.Children, relationOf(child, made))
	}
	return r
}

func restrictionOf(env *eval.Env, c Condition) prune.Restriction {
	var parts []prune.Restriction
	for _, arg := range c.Args {
		parts = append(parts, restrictionOf(env, arg))
	}
	switch c.Op {
	case "and":
		return prune.AllOf(parts...)
	case "or":
		return prune.AnyOf(parts...)
	case "null":
		return prune.IsNull(c.Column)
	case "in", "<", "<=", ">", ">=":
		// A value that does not parse is for the run to report.
		restriction, _ := fault.Try(func() prune.Restriction { return comparisonOf(env, c) })
		return restriction
	}
	return nil
}

func comparisonOf(env *eval.Env, c Condition) prune.Restriction {
	for _, try := range []func(*eval.Env, Condition) prune.Restriction{
		as(arith.BoolType), as(arith.Int2Type), as(arith.Int4Type), as(arith.Int8Type), as(arith.Float8Type), as(numeric.Type),
		as(text.Type), as(text.VarcharType), as(text.BpcharType), as(uuid.Type),
		as(datetime.DateType), as(datetime.TimestampType), as(datetime.TimestampTZType),
	} {
		if restriction := try(env, c); restriction != nil {
			return restriction
		}
	}
	return nil
}

// as returns the function that builds a comparison if its values have this type.
func as[T any](typ *codec.Type[T]) func(*eval.Env, Condition) prune.Restriction {
	return func(env *eval.Env, c Condition) prune.Restriction {
		if c.Type != typ.Name {
			return nil
		}
		if c.Op != "in" && len(c.Values) > 0 {
			return prune.Compared(c.Column, c.Op, typ, typ.Parse(env, c.Values[0], codec.NoModifier), false)
		}
		set := search.NewSet(typ, search.Binary)
		for _, value := range c.Values {
			set.Add(typ.Parse(env, value, codec.NoModifier), false)
		}
		set.Seal()
		return prune.Within(c.Column, set)
	}
}
