package plan

import (
	"fmt"
	"regexp"
	"strconv"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/v1/datum"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// This file asks the runtime which of the declared partitions a scan would
// skip. The answer is only shown: a scan prunes those that its source has.

const maxListedPartitions = 8

// describePartitions says which partitions a scan's literals leave it to read.
func describePartitions(s *Scan) string {
	var p preview
	root := relationOf(s.Table)
	total, kept := engine.Unpruned(&p.env, root, nil), engine.Unpruned(&p.env, root, p.restriction(s.Restriction))
	description := fmt.Sprintf("reads %d of %d partitions", len(kept), len(total))
	if len(kept) < len(total) && len(kept) > 0 {
		description += ": " + list(kept[:min(len(kept), maxListedPartitions)], func(r *engine.Relation) string { return r.Name.Table })
		if len(kept) > maxListedPartitions {
			description += ", ..."
		}
	}
	if p.incomplete {
		description += "; values known at run time may prune more"
	}
	return description
}

type preview struct {
	env        eval.Env
	incomplete bool
}

var (
	operators = map[ir.Op]string{ir.Less: "<", ir.LessEqual: "<=", ir.Greater: ">", ir.GreaterEqual: ">="}
	clockWord = regexp.MustCompile(`(?i)now|today|tomorrow|yesterday`)
)

func isLiteral(e *ir.Expr) bool {
	e = bare(e)
	return e.Op == ir.Const && (!e.Type.Is(sqltype.Date, sqltype.Timestamp, sqltype.TimestampTZ) || !clockWord.MatchString(e.Text))
}

func (p *preview) restriction(r *Restriction) engine.Restriction {
	switch {
	case r == nil:
		return nil
	case r.Op == ir.And:
		return engine.AllOf(mapped(r.Args, p.restriction)...)
	case r.Op == ir.Or:
		return engine.AnyOf(mapped(r.Args, p.restriction)...)
	case r.Op == ir.IsNull:
		return engine.IsNull(r.Column)
	}
	if !all(r.Values, isLiteral) {
		p.incomplete = true
		return nil
	}
	typ := datum.Codec(r.Values[0].Type)
	values := mapped(r.Values, func(e *ir.Expr) string { return typ.Parse(&p.env, bare(e).Text, bare(e).Type.Modifier) })
	if r.Op != ir.In {
		return engine.Compared(r.Column, operators[r.Op], typ, values[0], false)
	}
	set := engine.NewSet(typ, engine.BinarySearch)
	for _, value := range values {
		set.Add(value, false)
	}
	set.Seal()
	return engine.Within(r.Column, set)
}

var strategies = map[pgquery.PartitionStrategy]engine.PartitionStrategy{
	pgquery.PartitionStrategy_PARTITION_STRATEGY_RANGE: 'r',
	pgquery.PartitionStrategy_PARTITION_STRATEGY_LIST:  'l',
	pgquery.PartitionStrategy_PARTITION_STRATEGY_HASH:  'h',
}

func relationOf(table *catalog.Table) *engine.Relation {
	r := &engine.Relation{Name: engine.TableName{Schema: table.Schema, Table: table.Name}}
	if table.Bound != nil {
		r.Bound = boundOf(table.Bound.Node.GetPartitionBoundSpec())
	}
	if table.Partitioning == nil {
		return r
	}
	r.Key = &engine.PartitionKey{Strategy: strategies[table.Partitioning.Strategy], Columns: make([]string, len(table.Partitioning.Columns))}
	for i, column := range table.Partitioning.Columns {
		if column != nil {
			r.Key.Columns[i] = column.Name
			r.Columns = append(r.Columns, engine.RelationColumn{Name: column.Name, Type: column.Type.CodecName(), Modifier: column.Type.Modifier})
		}
	}
	r.Children = mapped(table.Children, relationOf)
	return r
}

// boundOf returns nil for a bound that has more than literals.
func boundOf(spec *pgquery.PartitionBoundSpec) *engine.Bound {
	readable := true
	value := func(n *pgquery.Node) engine.BoundValue {
		v, ok := boundValue(n)
		readable = readable && ok
		return v
	}
	bound := &engine.Bound{
		Default: spec.GetIsDefault(), Modulus: int(spec.GetModulus()), Remainder: int(spec.GetRemainder()),
		In: mapped(spec.GetListdatums(), value), From: mapped(spec.GetLowerdatums(), value), To: mapped(spec.GetUpperdatums(), value),
	}
	if !readable {
		return nil
	}
	return bound
}

func boundValue(n *pgquery.Node) (v engine.BoundValue, ok bool) {
	if fields := n.GetColumnRef().GetFields(); len(fields) == 1 {
		v.Kind = engine.MaxBound
		if fields[0].GetString_().GetSval() == "minvalue" {
			v.Kind = engine.MinBound
		}
		return v, true
	}
	switch literal := n.GetAConst(); {
	case literal.GetIsnull():
		v.Kind = engine.NullBound
	case literal.GetIval() != nil:
		v.Text = strconv.Itoa(int(literal.GetIval().GetIval()))
	case literal.GetBoolval() != nil:
		v.Text = strconv.FormatBool(literal.GetBoolval().GetBoolval())
	default:
		v.Text = literal.GetFval().GetFval() + literal.GetSval().GetSval()
	}
	return v, n.GetAConst() != nil
}
