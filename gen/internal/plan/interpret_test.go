package plan

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file runs plans over small tables of integers as plainly as it can, so
// that many can be compared with a server without compiling any.

// cell is NULL, or a number, which is 0 or 1 for a truth value, or text.
type cell struct {
	valid bool
	n     float64
	text  string
}

func number(n float64) cell { return cell{valid: true, n: n} }

func truth(b bool) cell {
	if b {
		return number(1)
	}
	return number(0)
}

func (d cell) String() string {
	if !d.valid {
		return "NULL"
	}
	return cmp.Or(d.text, strconv.FormatFloat(d.n+0, 'f', -1, 64))
}

type row map[*ir.Column]cell

// dataError is what a query raises.
type dataError string

type interpreter struct {
	*Plan
	tables      map[string][]map[string]cell
	definitions map[*ir.Column]*ir.Expr
	built       map[*Join][]row
	working     map[*Recursive][]row
}

func (in interpreter) values(r row, exprs []*ir.Expr) []cell {
	return mapped(exprs, func(e *ir.Expr) cell { return in.eval(r, e) })
}

func (in interpreter) holds(r row, conditions ...*ir.Expr) bool {
	return all(conditions, func(e *ir.Expr) bool { return e == nil || in.eval(r, e) == truth(true) })
}

func (in interpreter) eval(r row, e *ir.Expr) cell {
	d := in.compute(r, e)
	if !d.valid && !in.Nullable(e) {
		panic("unexpected NULL from " + e.String())
	}
	return d
}

// anyOf is OR if decisive is true, and AND if it is false.
func anyOf[T any](decisive bool, items []T, test func(T) cell) cell {
	result := truth(!decisive)
	for _, item := range items {
		if d := test(item); d == truth(decisive) {
			return d
		} else if !d.valid {
			result = d
		}
	}
	return result
}

func equal(a, b cell) cell {
	if !a.valid || !b.valid {
		return cell{}
	}
	return truth(a == b)
}

func (in interpreter) compute(r row, e *ir.Expr) cell {
	arg := func(i int) cell { return in.eval(r, e.Args[i]) }
	switch e.Op {
	case ir.Ref:
		if d, ok := r[e.Column]; ok {
			return d
		}
		return in.eval(r, in.definitions[e.Column])
	case ir.Const:
		if e.Type.Is(sqltype.Bool) {
			return truth(e.Text == "true")
		} else if e.Type.Collatable() {
			return cell{valid: true, text: e.Text}
		}
		return number(must(strconv.ParseFloat(e.Text, 64)))
	case ir.Null:
		return cell{}
	case ir.And, ir.Or:
		return anyOf(e.Op == ir.Or, e.Args, func(arg *ir.Expr) cell { return in.eval(r, arg) })
	case ir.In:
		return anyOf(true, e.Args[1:], func(item *ir.Expr) cell { return equal(arg(0), in.eval(r, item)) })
	case ir.IsNull:
		return truth(!arg(0).valid)
	case ir.NotDistinct:
		return truth(arg(0) == arg(1))
	case ir.Coalesce:
		for i := range len(e.Args) - 1 {
			if d := arg(i); d.valid {
				return d
			}
		}
		return arg(len(e.Args) - 1)
	case ir.Case:
		for i := 0; i+1 < len(e.Args); i += 2 {
			if arg(i) == truth(true) {
				return arg(i + 1)
			}
		}
		return arg(len(e.Args) - 1)
	default:
		return strict(e, in.values(r, e.Args))
	}
}

func strict(e *ir.Expr, args []cell) cell {
	switch {
	case e.Op != ir.Call:
	case e.Func.Name == "last_skipped_row":
		return number(args[0].n)
	case e.Func.Name == "last_row" && args[0].valid:
		return number(args[0].n + args[1].n)
	case e.Func.Name == "last_row":
		return number(math.Inf(1))
	}
	if slices.Contains(args, cell{}) {
		return cell{}
	}
	a, b := args[0].n, args[len(args)-1].n
	if e.Op != ir.Call {
		return map[ir.Op]cell{
			ir.Not: truth(a == 0), ir.Equal: truth(a == b), ir.NotEqual: truth(a != b), ir.Less: truth(a < b), ir.Greater: truth(a > b),
			ir.LessEqual: truth(a <= b), ir.GreaterEqual: truth(a >= b), ir.ViaText: {true, a, args[0].String()},
		}[e.Op]
	}
	switch {
	case e.Func.IsCast:
		return args[0]
	case e.Func.Name == "/" && b == 0:
		panic(dataError("division by zero"))
	}
	return number(map[string]float64{"+": a + b, "-": a - b, "/": math.Trunc(a / b)}[e.Func.Name])
}

func (in interpreter) rowOf(r row, columns []*ir.Column, values []*ir.Expr) row {
	made := row{}
	for i, d := range in.values(r, values) {
		made[columns[i]] = d
	}
	return made
}

func (in interpreter) carried(rows []row, columns []*ir.Column, exprs ...*ir.Expr) []row {
	return mapped(rows, func(r row) row {
		kept := in.rowOf(r, columns, mapped(columns, ir.RefTo))
		for _, e := range exprs {
			maps.Copy(kept, in.rowOf(r, e.Columns(), mapped(e.Columns(), ir.RefTo)))
		}
		return kept
	})
}

func (in interpreter) run(n Node) (rows []row) {
	switch n := n.(type) {
	case *OneRow:
		return []row{{}}
	case *Scan:
		return in.scan(n)
	case *Join:
		return in.join(n)
	case *Recursive:
		return in.recursive(n)
	case *WorkScan:
		return mapped(in.working[n.Source], func(r row) row { return in.rowOf(r, n.Columns, ir.Refs(n.Source.Columns)) })
	case *Rescan:
		return those(mapped(in.run(n.Source.Input), func(r row) row { return in.rowOf(r, n.Columns, ir.Refs(n.Stored)) }), func(r row) bool { return in.mayMatch(r, n.JoinFilters) })
	case *Union:
		for i, input := range n.Inputs {
			rows = append(rows, mapped(in.run(input), func(r row) row { return in.rowOf(r, n.Columns, n.Sources[i]) })...)
		}
		return rows
	}
	rows = in.run(*inputs(n)[0])
	switch n := n.(type) {
	case *Filter:
		return those(rows, func(r row) bool { return in.holds(r, n.Conditions...) })
	case *Project:
		for _, c := range n.Columns {
			in.definitions[c.Column] = c.Expr
		}
	case *Expand:
		return slices.Concat(mapped(rows, func(r row) []row {
			return mapped(n.Rows, func(values []*ir.Expr) row { return in.rowOf(r, n.Columns, values) })
		})...)
	case *Generate:
		return slices.Concat(mapped(in.carried(rows, n.Carry), func(r row) []row { return in.generate(n, r) })...)
	case *Window:
		return in.window(n, in.carried(rows, n.Carry))
	case *Aggregate:
		return in.aggregate(n, rows)
	case *Sort:
		slices.SortStableFunc(rows, func(a, b row) int {
			return cmp.Or(mapped(n.Keys, func(key ir.SortKey) int { return compareBy(key, in.eval(a, key.Expr), in.eval(b, key.Expr)) })...)
		})
		return in.carried(rows, n.Carry)
	case *Gather:
		slices.Reverse(rows) // workers keep no order
		return in.carried(rows, n.Carry)
	case *Limit:
		rows = rows[min(len(rows), max(literalCount(n.Offset), 0)):]
		return rows[:min(len(rows), literalCount(n.Count))]
	}
	return rows
}

// window knows only row_number and first_value.
func (in interpreter) window(n *Window, rows []row) []row {
	partitions := map[string][]row{}
	for _, r := range rows {
		key := fmt.Sprint(in.values(r, n.PartitionBy))
		partitions[key] = append(partitions[key], r)
		for _, call := range n.functions() {
			r[call.Column] = number(float64(len(partitions[key])))
			if call.Args != nil {
				r[call.Column] = in.eval(partitions[key][0], call.Args[0])
			}
		}
	}
	return rows
}

// generate knows only generate_series.
func (in interpreter) generate(n *Generate, input row) (rows []row) {
	made := func(i float64) (r row, more bool) {
		r = maps.Clone(input)
		r[n.Ordinal] = number(i + 1)
		for _, c := range n.Calls {
			r[c.Columns[0]] = cell{}
			if ends := in.values(input, c.Call.Args); ends[0].valid && ends[1].valid && ends[0].n+i <= ends[1].n {
				r[c.Columns[0]], more = number(ends[0].n+i), true
			}
		}
		return r, more
	}
	for i := 0.0; ; i++ {
		r, more := made(i)
		switch {
		case !more && n.Outer && rows == nil:
			r[n.Ordinal] = cell{}
			return []row{r}
		case !more:
			return rows
		case in.holds(r, n.Conditions...):
			rows = append(rows, r)
		}
	}
}

func (in interpreter) recursive(n *Recursive) (rows []row) {
	seen := map[string]bool{}
	for i := 0; i == 0 || in.working[n] != nil; i = 1 {
		made := mapped(in.run(n.Inputs[i]), func(r row) row { return in.rowOf(r, n.Columns, n.Sources[i]) })
		in.working[n] = those(made, func(r row) bool {
			key := fmt.Sprint(in.values(r, ir.Refs(n.Columns)))
			defer func() { seen[key] = n.Distinct }()
			return !seen[key]
		})
		rows = append(rows, in.working[n]...)
	}
	return rows
}

func compareBy(key ir.SortKey, a, b cell) int {
	switch {
	case a == b:
		return 0
	case a.valid != b.valid && a.valid == key.NullsFirst:
		return 1
	case a.valid != b.valid:
		return -1
	case key.Descending:
		a, b = b, a
	}
	return cmp.Or(cmp.Compare(a.text, b.text), cmp.Compare(a.n, b.n))
}

func (in interpreter) scan(s *Scan) (rows []row) {
	for _, stored := range in.tables[s.Table.Name] {
		r := row{}
		for _, column := range s.Columns {
			r[column] = stored[column.Stored.Name]
		}
		if in.holds(r, s.Filters...) && in.mayMatch(r, s.JoinFilters) {
			rows = append(rows, r)
		}
	}
	return in.carried(rows, s.Output)
}

func (in interpreter) mayMatch(r row, filters []JoinFilter) bool {
	return all(filters, func(f JoinFilter) bool {
		return slices.ContainsFunc(in.built[f.Join], func(built row) bool {
			return (f.Keys == nil || slices.Equal(in.values(r, f.Keys), in.values(built, mapped(f.Join.Keys, buildKey)))) &&
				(f.Lead == nil || in.eval(r, f.Lead) == in.eval(built, f.Join.Lead.Build))
		})
	})
}

func (in interpreter) join(j *Join) (rows []row) {
	built := in.carried(in.run(j.Build), j.BuildCarry, mapped(j.Keys, buildKey)...)
	in.built[j] = built
	padded := func(r row, columns []*ir.Column) row {
		r = maps.Clone(r)
		for _, column := range columns {
			r[column] = cell{}
		}
		return r
	}
	conditions, test := slices.Concat(mapped(j.Keys, JoinKey.condition), j.Conditions), cmp.Or(j.Test, ir.Bool(true))
	if j.Kind == MarkIn {
		conditions, test = nil, conditions[0]
	}
	matched := make([]bool, len(built))
	for _, probe := range in.carried(in.run(j.Probe), j.ProbeCarry, mapped(j.Keys, probeKey)...) {
		var matches []row
		for i, build := range built {
			both := maps.Clone(probe)
			maps.Copy(both, build)
			if in.holds(both, conditions...) {
				matches, matched[i] = append(matches, both), true
			}
		}
		switch {
		case j.Kind == Single && len(matches) > 1:
			panic(dataError("more than one row"))
		case j.Mark != nil:
			probe[j.Mark] = anyOf(true, matches, func(r row) cell { return in.eval(r, test) })
			rows = append(rows, probe)
		case j.Kind == ProbeSemi && matches != nil, j.Kind == ProbeAnti && matches == nil:
			rows = append(rows, probe)
		case j.Kind.padsBuild() && matches == nil:
			rows = append(rows, padded(probe, j.BuildCarry))
		case j.Kind.returnsProbe() && j.Kind.returnsBuild():
			rows = append(rows, matches...)
		}
	}
	for i, build := range built {
		if matched[i] && j.Kind == BuildSemi || !matched[i] && (j.Kind == BuildAnti || j.Kind.padsProbe()) {
			rows = append(rows, padded(build, j.ProbeCarry))
		}
	}
	return in.carried(rows, j.Output)
}

func (in interpreter) aggregate(a *Aggregate, rows []row) []row {
	keys := mapped(a.Keys, exprOf)
	var groups [][]row
	if len(keys) == 0 {
		groups, rows = [][]row{rows}, nil
	}
	index := map[string]int{}
	for _, r := range rows {
		key := fmt.Sprint(in.values(r, keys))
		if _, ok := index[key]; !ok || a.Grouping == Streaming && index[key] != len(groups)-1 {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], r)
	}
	return mapped(groups, func(group []row) row {
		result := row{}
		if len(keys) > 0 {
			result = in.rowOf(group[0], mapped(a.Keys, columnOf), keys)
		}
		if a.Grouping != Streaming {
			slices.Reverse(group)
		}
		for _, call := range a.Calls {
			result[call.Column] = in.fold(call, group)
		}
		return result
	})
}

func (in interpreter) fold(call Call, whole []row) cell {
	group := those(whole, func(r row) bool { return in.holds(r, call.Filter) })
	if len(call.Args) == 0 {
		return number(float64(len(group)))
	}
	values := those(mapped(group, func(r row) cell { return in.eval(r, call.Args[0]) }), func(d cell) bool { return d.valid })
	if call.Distinct {
		values = slices.Compact(values)
	}
	numbers, sum := mapped(values, func(d cell) float64 { return d.n }), 0.0
	for _, n := range numbers {
		sum += n
	}
	switch {
	case call.Func == builtin.SumOfCounts:
		return number(sum)
	case call.Func.Has(builtin.CountsRows):
		return number(float64(len(values)))
	case values == nil:
		return cell{}
	case call.Func.Selection != nil:
		slices.Sort(numbers)
		if call.Func.Selection.Descending {
			slices.Reverse(numbers)
		}
		return number(numbers[int(math.Ceil(float64(len(numbers))*in.eval(nil, call.Fraction).n))-1])
	case call.Fraction != nil:
		return values[int(math.Ceil(in.fold(Call{AggregateCall: call.Total}, whole).n*in.eval(nil, call.Fraction).n))-1]
	}
	return map[string]cell{
		"sum": number(sum), "min": number(slices.Min(numbers)), "max": number(slices.Max(numbers)), "any_value": values[0],
		"bool_and": number(slices.Min(numbers)), "bool_or": number(slices.Max(numbers)),
		"string_agg": {valid: true, text: strings.Join(mapped(values, cell.String), ",")},
	}[call.Func.Name]
}
