package check

import (
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// variadicForms are the functions that take any number of arguments, or NULL
// ones. Runtime functions do neither, so these are expressed through others.
var variadicForms = map[string]struct {
	minArgs int
	rewrite func(c *checker, pos diag.Pos, args []*ir.Expr) *ir.Expr
}{
	"concat":                  {1, (*checker).concat},
	"concat_ws":               {2, (*checker).concatWithSeparator},
	"format":                  {1, (*checker).format},
	"string_to_array":         {2, (*checker).stringToArray},
	"array_to_string":         {3, (*checker).arrayToString},
	"num_nulls":               {1, countNulls(true)},
	"num_nonnulls":            {1, countNulls(false)},
	"json_extract_path":       {2, extractPath(sqltype.JSON, "#>")},
	"json_extract_path_text":  {2, extractPath(sqltype.JSON, "#>>")},
	"jsonb_extract_path":      {2, extractPath(sqltype.JSONB, "#>")},
	"jsonb_extract_path_text": {2, extractPath(sqltype.JSONB, "#>>")},
}

// printed returns what the output function gives, which for a boolean or a char(n) is not what a cast does.
func (c *checker) printed(e *ir.Expr) *ir.Expr {
	if e.Type.Is(sqltype.Unknown, sqltype.Text, sqltype.Varchar) {
		return c.coerce(e, textType)
	}
	return c.operation(ir.ViaText, textType, e)
}

// fold joins values with an operator, from the left.
func (c *checker) fold(pos diag.Pos, name string, values []*ir.Expr) *ir.Expr {
	e := values[0]
	for _, value := range values[1:] {
		e = c.operator(pos, name, e, value)
	}
	return e
}

func (c *checker) concat(pos diag.Pos, args []*ir.Expr) *ir.Expr {
	return c.fold(pos, "||", mapped(args, func(arg *ir.Expr) *ir.Expr {
		return c.operation(ir.Coalesce, textType, c.printed(arg), constant(textType, ""))
	}))
}

// concatWithSeparator puts the separator before every value, and cuts off the first.
func (c *checker) concatWithSeparator(pos diag.Pos, args []*ir.Expr) *ir.Expr {
	separator := c.convert(args[0], textType, builtin.Implicit)
	if separator == nil {
		panic(functionError(pos, "concat_ws", args, builtin.ErrNoMatch))
	}
	joined := c.concat(pos, mapped(args[1:], func(arg *ir.Expr) *ir.Expr { return c.operator(pos, "||", separator, c.printed(arg)) }))
	return c.callNamed(pos, "substr", joined, c.operator(pos, "+", c.callNamed(pos, "length", separator), integer(1)))
}

// stringToArray passes a NULL delimiter as the zero byte that array.FromString takes for one.
func (c *checker) stringToArray(pos diag.Pos, args []*ir.Expr) *ir.Expr {
	f := resolveFunction(pos, "string_to_array", args)
	if args = c.arguments(f, args); args[1].Op != ir.Const {
		args[1] = c.operation(ir.Coalesce, textType, args[1], constant(textType, "\x00"))
	}
	return c.call(pos, f, args...)
}

func countNulls(nulls bool) func(*checker, diag.Pos, []*ir.Expr) *ir.Expr {
	return func(c *checker, pos diag.Pos, args []*ir.Expr) *ir.Expr {
		return c.fold(pos, "+", mapped(args, func(arg *ir.Expr) *ir.Expr {
			return c.operation(ir.Case, int4Type, notIf(!nulls, c.isNull(arg)), integer(1), integer(0))
		}))
	}
}

func extractPath(kind sqltype.Kind, operator string) func(*checker, diag.Pos, []*ir.Expr) *ir.Expr {
	return func(c *checker, pos diag.Pos, args []*ir.Expr) *ir.Expr {
		path := mapped(args[1:], func(step *ir.Expr) *ir.Expr { return c.convert(step, textType, builtin.Implicit) })
		document := c.convert(args[0], sqltype.Of(kind), builtin.Implicit)
		if document == nil || slices.Contains(path, nil) {
			name := kind.Describe().Name + "_extract_path" + strings.Repeat("_text", len(operator)-len("#>"))
			panic(functionError(pos, name, args, builtin.ErrNoMatch))
		}
		return c.operator(pos, operator, document, c.operation(ir.MakeArray, textType.ArrayOf(), path...))
	}
}

// extractArrayPath checks a call with a VARIADIC array, which is how the server prints one in a view.
func (c *checker) extractArrayPath(pos diag.Pos, name string, args []*ir.Expr) *ir.Expr {
	typeName, suffix, _ := strings.Cut(name, "_extract_path")
	t, _ := sqltype.Builtin(typeName)
	if _, known := variadicForms[name]; known && len(args) == 2 {
		if document := c.convert(args[0], t, builtin.Implicit); document != nil {
			return c.operator(pos, map[string]string{"": "#>", "_text": "#>>"}[suffix], document, args[1])
		}
	}
	panic(functionError(pos, name, args, builtin.ErrNoMatch))
}

var intervalParts = []string{"years", "months", "weeks", "days", "hours", "mins", "secs"}

// intervalArgs puts the arguments of make_interval in order, with zero for those left out.
func (s *scope) intervalArgs(pos diag.Pos, nodes []*pgquery.Node) []*ir.Expr {
	args := make([]*ir.Expr, max(len(nodes), len(intervalParts)))
	for i, n := range nodes {
		if arg := n.GetNamedArgExpr(); arg != nil {
			if i, n = slices.Index(intervalParts, arg.Name), arg.Arg; i < 0 {
				panic(fail(s.at(arg.Location), `make_interval has no argument "%s"`, arg.Name))
			}
		} else if i > 0 && nodes[i-1].GetNamedArgExpr() != nil {
			panic(fail(s.locate(n), "positional argument cannot follow named argument"))
		}
		if args[i] != nil {
			panic(fail(pos, `argument name "%s" used more than once`, intervalParts[i]))
		}
		args[i] = s.expr(n)
	}
	for i := range args {
		if args[i] == nil {
			args[i] = integer(0)
		}
	}
	return args
}

var clockTypes = map[string]sqltype.Kind{
	"current_date": sqltype.Date, "current_time": sqltype.TimeTZ, "current_timestamp": sqltype.TimestampTZ,
	"localtime": sqltype.Time, "localtimestamp": sqltype.Timestamp,
}

func valueFunctionName(n *pgquery.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(n.Op.String(), "SVFOP_"), "_N"))
}

func (s *scope) valueFunction(n *pgquery.SQLValueFunction) *ir.Expr {
	const maxPrecision = 6
	pos, name := s.at(n.Location), valueFunctionName(n)
	kind, ok := clockTypes[name]
	if !ok {
		panic(refuse(pos, "%s", name))
	}
	return s.cast(pos, s.callNamed(pos, "now"), sqltype.Type{Kind: kind, Modifier: min(n.Typmod, maxPrecision)}, builtin.Explicit)
}
