package check

import (
	"regexp"
	"strconv"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// formatPiece matches plain text, %%, or %[position$][-][width]type.
var formatPiece = regexp.MustCompile(`^(?:([^%]+)|%(%)|%(?:([1-9]\d*)\$)?(-*)([1-9]\d*)?([sL]))`)

// format turns a literal template into a concatenation.
func (c *checker) format(pos diag.Pos, args []*ir.Expr) *ir.Expr {
	template := c.convert(args[0], textType, builtin.Implicit)
	if template == nil {
		panic(functionError(pos, "format", args, builtin.ErrNoMatch))
	}
	if template.Op != ir.Const {
		panic(refuse(pos, "format() with a template that is not a literal"))
	}
	var pieces []*ir.Expr
	next := 1
	for rest := template.Text; rest != ""; {
		match := formatPiece.FindStringSubmatch(rest)
		if match == nil {
			panic(refuse(pos, "the format() specifier at %q, which is not %%s, %%L or %%%% with a fixed width,", rest))
		}
		rest = rest[len(match[0]):]
		plain, position, leftAligned, width, kind := match[1]+match[2], match[3], match[4] != "", match[5], match[6]
		if plain != "" {
			pieces = append(pieces, constant(textType, plain))
			continue
		}
		if position != "" {
			next = formatNumber(pos, position)
		}
		if next >= len(args) {
			panic(fail(pos, "too few arguments for format()"))
		}
		piece := c.formatted(pos, args[next], kind)
		if next++; width != "" {
			piece = c.padded(pos, piece, formatNumber(pos, width), leftAligned)
		}
		pieces = append(pieces, piece)
	}
	if pieces == nil {
		return template
	}
	return c.fold(pos, "||", pieces)
}

func formatNumber(pos diag.Pos, digits string) int {
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		panic(fail(pos, "number is out of range"))
	}
	return int(n)
}

func (c *checker) formatted(pos diag.Pos, arg *ir.Expr, kind string) *ir.Expr {
	text, ifNull := c.printed(arg), ""
	if kind == "L" {
		text, ifNull = c.callNamed(pos, "quote_literal", text), "NULL"
	}
	return c.operation(ir.Coalesce, textType, text, constant(textType, ifNull))
}

// padded never cuts text short, as lpad and rpad alone would.
func (c *checker) padded(pos diag.Pos, text *ir.Expr, width int, leftAligned bool) *ir.Expr {
	spaces := c.callNamed(pos, "repeat", constant(textType, " "), c.operator(pos, "-", integer(width), c.callNamed(pos, "length", text)))
	if leftAligned {
		return c.operator(pos, "||", text, spaces)
	}
	return c.operator(pos, "||", spaces, text)
}
