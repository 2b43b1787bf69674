package text

import (
	"math"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

var errFormatNumber = &fault.Error{Code: "22003", Message: "number is out of range"}

// QuoteIdent is quote_ident.
func QuoteIdent(name string) string { return sqltext.Identifier(name) }

// QuoteNullable is quote_nullable.
func QuoteNullable(env *eval.Env, s string, null bool) string {
	if null {
		return "NULL"
	}
	return QuoteLiteral(env, s)
}

// Format is format.
func Format(env *eval.Env, template string, args ...eval.Argument) string {
	b, f := env.Buffer(), formatter{rest: template, args: args}
	for {
		plain, rest, found := strings.Cut(f.rest, "%")
		b = append(b, plain...)
		if !found {
			return env.Keep(b)
		}
		f.rest = rest
		if f.accept('%') {
			b = append(b, '%')
		} else {
			b = f.appendField(env, b)
		}
	}
}

// formatter reads specifiers of the form %[position$][-][width]type, where a width may be *[position$].
type formatter struct {
	rest string
	args []eval.Argument
	next int
}

func (f *formatter) peek() byte {
	if f.rest == "" {
		panic(fault.Newf(fault.InvalidParameter, "unterminated format() type specifier"))
	}
	return f.rest[0]
}

func (f *formatter) accept(c byte) bool {
	if f.peek() != c {
		return false
	}
	f.rest = f.rest[1:]
	return true
}

func (f *formatter) number() (n int, found bool) {
	for ; f.peek()-'0' <= 9; f.rest = f.rest[1:] {
		n, found = 10*n+int(f.rest[0]-'0'), true
		if n > math.MaxInt32 {
			panic(errFormatNumber)
		}
	}
	return n, found
}

func requirePosition(position int) {
	if position == 0 {
		panic(fault.Newf(fault.InvalidParameter, "format specifies argument 0, but arguments are numbered from 1"))
	}
}

// take returns the argument at a position, or at zero the next one.
func (f *formatter) take(position int) eval.Argument {
	f.next++
	if position > 0 {
		f.next = position
	}
	if f.next > len(f.args) {
		panic(fault.Newf(fault.InvalidParameter, "too few arguments for format()"))
	}
	return f.args[f.next-1]
}

// specifier is all that comes before a field's type.
type specifier struct {
	position, width int
	leftAligned     bool
	widthIsArgument bool // width is then its position
}

func (f *formatter) specifier() (s specifier) {
	if n, found := f.number(); found {
		if !f.accept('$') {
			return specifier{width: n}
		}
		requirePosition(n)
		s.position = n
	}
	for f.accept('-') {
		s.leftAligned = true
	}
	s.widthIsArgument = f.accept('*')
	n, found := f.number()
	s.width = n
	if found && s.widthIsArgument {
		if !f.accept('$') {
			panic(fault.Newf(fault.InvalidParameter, `width argument position must be ended by "$"`))
		}
		requirePosition(n)
	}
	return s
}

func (f *formatter) appendField(env *eval.Env, dst []byte) []byte {
	s := f.specifier()
	kind := f.peek()
	if kind != 's' && kind != 'I' && kind != 'L' {
		panic(fault.Newf(fault.InvalidParameter, `unrecognized format() type specifier "%s"`, f.rest[:chars.Width(env, f.rest)]))
	}
	f.rest = f.rest[1:]
	if s.widthIsArgument {
		arg := f.take(s.width)
		s.width = 0
		if !arg.Null {
			s.width = int(arith.Int4Type.Parse(env, arg.Text, codec.NoModifier))
		}
	}
	field := quoted(env, kind, f.take(s.position))
	if s.width == math.MinInt32 {
		panic(errFormatNumber)
	}
	spaces := 0
	if s.width != 0 {
		spaces = max(max(s.width, -s.width)-chars.Count(env, field), 0)
	}
	env.CheckSize(len(dst) + len(field) + spaces)
	if s.leftAligned || s.width < 0 {
		return append(append(dst, field...), strings.Repeat(" ", spaces)...)
	}
	return append(append(dst, strings.Repeat(" ", spaces)...), field...)
}

func quoted(env *eval.Env, kind byte, arg eval.Argument) string {
	switch {
	case kind == 'L':
		return QuoteNullable(env, arg.Text, arg.Null)
	case kind == 'I' && arg.Null:
		panic(fault.Newf("22004", "null values cannot be formatted as an SQL identifier"))
	case kind == 'I':
		return QuoteIdent(arg.Text)
	case arg.Null:
		return ""
	}
	return arg.Text
}
