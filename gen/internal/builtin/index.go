package builtin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// shape says which types a parameter stands for.
type shape uint8

const (
	concrete shape = iota
	anyElement
	anyArray
	anyNonArray
	anyEnum
	anyRow
	anyRange
	anyMultirange
	anyType // unlike the others, it need not agree with them
)

var shapes = map[string]shape{
	"anyelement": anyElement, "anyarray": anyArray, "anynonarray": anyNonArray, "anyenum": anyEnum, "record": anyRow,
	"anyrange": anyRange, "anymultirange": anyMultirange,
}

// param is an argument or result in a signature.
type param struct {
	shape    shape
	typ      sqltype.Type // what a concrete one accepts, which a prepared one is compiled from
	prepared *sqltype.Def
	passing
}

// overload is a parsed row.
type overload struct {
	row
	name      string
	args      []param
	result    param
	outputs   []param // of a set
	context   Context // of a cast
	aggregate *Aggregate
}

func (o *overload) isRival() bool { return o.result.typ.Kind == sqltype.Opaque }

type castKey struct{ from, to sqltype.Type }

// index holds the parsed tables.
type index struct {
	overloads map[string][]*overload
	casts     map[castKey]*overload
	defs      map[string]*sqltype.Def
	prepared  map[*sqltype.Def]preparedRow
}

// parsed reads the tables on first use, so that a cached query never pays for it.
var parsed = sync.OnceValue(func() *index {
	x := &index{map[string][]*overload{}, map[castKey]*overload{}, map[string]*sqltype.Def{}, map[*sqltype.Def]preparedRow{}}
	for _, r := range slices.Concat(preparedTables...) {
		def := &sqltype.Def{Name: r.name}
		x.defs[r.name], x.prepared[def] = def, r
	}
	for _, r := range slices.Concat(slices.Concat(tables...), rewrittenRows, validInputRows, rivalRows,
		caselessRows, sameTypeComparisons, comparisonRows()) {
		x.add(r)
	}
	for _, a := range allAggregates {
		for _, r := range spell(a.Name+" "+a.alias, a.signatures...) {
			x.add(r).aggregate = a
		}
	}
	return x
})

var castContexts = map[string]Context{"implicit cast": Implicit, "assignment cast": Assignment, "explicit cast": Explicit}

func (x *index) add(r row) *overload {
	name, rest, _ := strings.Cut(r.signature, "(")
	args, result, _ := strings.Cut(rest, ") ")
	o := &overload{row: r, name: name}
	o.result, o.outputs = x.results(r, result)
	for arg := range strings.FieldsFuncSeq(args, func(c rune) bool { return c == ',' }) {
		how, typeName := parseParam(strings.TrimSpace(arg))
		p := x.param(r, typeName)
		p.passing = how
		o.args = append(o.args, p)
	}
	if context, isCast := castContexts[name]; isCast {
		o.context = context
		x.casts[castKey{o.args[0].typ, o.result.typ}] = o
	} else {
		x.overloads[name] = append(x.overloads[name], o)
	}
	return o
}

func (x *index) param(r row, name string) param {
	if s, ok := shapes[name]; ok {
		return param{shape: s}
	}
	if name == "any" {
		return param{shape: anyType, typ: sqltype.Of(sqltype.Text)}
	}
	if name == "other" {
		return param{typ: sqltype.Of(sqltype.Opaque)}
	}
	element, isArray := strings.CutSuffix(name, "[]")
	if t, ok := sqltype.Builtin(element); ok {
		t.Array = isArray
		return param{typ: t}
	}
	if def, ok := x.defs[name]; ok {
		return param{typ: x.prepared[def].source(), prepared: def}
	}
	panic(fmt.Sprintf("builtin: unknown type %q in %q", name, r.signature))
}

// hidden names the rows that only the generator's own rewriting may call.
var hidden = []string{"last_row", "last_skipped_row", "comparable_timestamp", "comparable_timestamptz", "ceiling_date", "subscript", "slice", comparison,
	"join_arrays", "append_element", "prepend_element", "find_bucket", "order_items", "permute_items", "subscript_at", "slice_at",
	"named_table", "sample_any", "sample_repeatably", "known_value", "require_value", "require_check", "printed", "blank", "is_valid_input", "to_bits",
	"of_one_shard"}

// Exists reports whether a query may call a function or operator of this name.
func Exists(name string) bool {
	return parsed().overloads[name] != nil && !slices.Contains(hidden, name) && !slices.Contains(jsonHelpers, name)
}

// Names returns every name that Exists, in order.
func Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(parsed().overloads)), func(name string) bool { return !Exists(name) })
}

// Signatures returns a name's overloads as users see them, such as "left(text, int4) text".
func Signatures(name string) []string {
	var signatures []string
	for _, o := range parsed().overloads[name] {
		if o.isRival() {
			continue
		}
		_, rest, _ := strings.Cut(o.signature, "(")
		list, result, _ := strings.Cut(rest, ") ")
		args := strings.Split(list, ", ")
		for i, arg := range o.args {
			_, typeName := parseParam(args[i])
			if arg.prepared != nil {
				typeName = arg.typ.CodecName()
			}
			args[i] = arg.spell(typeName)
		}
		signatures = append(signatures, name+"("+strings.Join(args, ", ")+") "+result)
	}
	return signatures
}

// Prepare returns the function that compiles text into a Prepared type: once if the text is fixed, or else for each row.
func Prepare(t sqltype.Type, fixed bool) *Func {
	r := parsed().prepared[t.Def]
	if !fixed && r.perRow != "" {
		r.compile = r.perRow
	}
	return &Func{Name: r.name, Args: []sqltype.Type{r.source()}, Result: t, Go: r.compile, Flags: r.flags, GoResult: r.goType}
}
