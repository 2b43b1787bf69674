package jsonpath

import (
	"errors"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const (
	version  = 1
	laxFlag  = 1 << 31
	wordSize = 4
)

// Type is jsonpath. Store writes the text, which Load tells from the server's form by its first byte.
var Type = &codec.Type[string]{
	Info:    codec.Info{Name: "jsonpath", OID: 4072, Length: codec.Varlena, Align: 4},
	Parse:   func(env *eval.Env, text string, _ int32) string { return normalized(env, text) },
	Append:  func(env *eval.Env, dst []byte, v string) []byte { return parse(env, v).append(dst, false) },
	Receive: receive,
	Load:    load,
	Store:   func(dst []byte, v string) []byte { return append(dst, v...) },
}

func normalized(env *eval.Env, source string) string {
	p := parse(env, source)
	p.first.walk(func(n *item) {
		if n.op != opLikeRegex {
			return
		}
		// What is valid but not supported matters only to a query that runs the path.
		n.compilePattern()
		err := fault.Catch(func() { n.matches(text.NewCollator(env, ""), "") })
		if problem, ok := errors.AsType[*fault.Error](err); ok && problem.Code != fault.FeatureNotSupported {
			panic(problem)
		}
	})
	return env.Keep(p.append(env.Buffer(), true))
}

func receive(env *eval.Env, field string, _ int32) string {
	if field == "" {
		panic(fault.ErrShortField)
	}
	if field[0] != version {
		panic(fault.Newf(fault.InvalidBinary, "unsupported jsonpath version number: %d", field[0]))
	}
	return normalized(env, chars.Receive(env, field[1:]))
}

// Compile prepares a path to be run.
func Compile(env *eval.Env, path string) *Path {
	p := parse(env, path)
	p.first.walk(func(n *item) {
		switch {
		case n.op == opNumber:
			n.number = string(numeric.Type.Store(nil, numeric.Type.Parse(env, n.text, codec.NoModifier)))
		case n.op == opLikeRegex:
			n.compilePattern()
			n.matches(text.NewCollator(env, ""), "")
		case n.op == opDatetime && n.args != nil:
			n.template = compileTemplate(n.args[0].text)
		}
	})
	return p
}

var errDamaged = &fault.Error{Code: fault.DataCorrupted, Message: "stored jsonpath is damaged"}

func load(env *eval.Env, datum string) string {
	if datum != "" && datum[0] != version {
		return datum
	}
	d := decoder{env: env, data: datum}
	p := Path{strict: d.word(0)&laxFlag == 0, first: d.item(wordSize, 0)}
	return string(p.append(nil, true))
}

// decoder reads the server's form. An item there is a word for its op, one for the
// distance to the next item, and then words of its own, among them the distances to its arguments.
type decoder struct {
	env   *eval.Env
	data  string
	items int
}

func (d *decoder) bytes(at, length int) string {
	if at < 0 || length < 0 || at+length > len(d.data) {
		panic(errDamaged)
	}
	return d.data[at : at+length]
}

func (d *decoder) word(at int) uint32 { return stored.Word(d.bytes(at, wordSize), 0) }

func (d *decoder) text(at int) string { return d.env.Decode(d.bytes(at+wordSize, int(d.word(at)))) }

func (d *decoder) item(at, depth int) *item {
	jsontree.CheckDepth(depth)
	n, own := &item{op: op(d.bytes(at, 1)[0])}, stored.Align(at+1, wordSize)+wordSize
	d.items++
	if d.items > len(d.data) || n.op > opTimestampTZ || n.op == opRange {
		panic(errDamaged)
	}
	// linked follows count distances, of which only the first few must be there.
	linked := func(from, count, needed int) (items []*item) {
		for i := range count {
			if distance := d.word(from + i*wordSize); distance != 0 {
				items = append(items, d.item(at+int(distance), depth+1))
			} else if i < needed {
				panic(errDamaged)
			}
		}
		return items
	}
	switch n.op { // the rest are binary, or have nothing of their own
	case opString, opKey, opVariable:
		n.text = d.text(own)
	case opNumber:
		payload, _ := stored.Varlena(d.bytes(own, len(d.data)-own))
		n.text = numeric.Type.Load(d.env, payload).String()
	case opBool:
		n.text = strconv.FormatBool(d.bytes(own, 1) != "\x00")
	case opNot, opIsUnknown, opPlus, opMinus, opFilter, opExists:
		n.args = linked(own, 1, 1)
	case opDatetime, opTime, opTimeTZ, opTimestamp, opTimestampTZ:
		n.args = linked(own, 1, 0)
	case opDecimal:
		n.args = linked(own, 2, 0)
	case opDescendants:
		n.levels = [2]uint32{d.word(own), d.word(own + wordSize)}
	case opSubscripts:
		for i := range int(d.word(own)) {
			n.args = append(n.args, apply(opRange, linked(own+wordSize+2*i*wordSize, 2, 1)...))
		}
	case opLikeRegex:
		n.args, n.text = linked(own+wordSize, 1, 1), d.text(own+2*wordSize)
		for i, flag := range strings.Split(regexFlags, "") {
			n.flags += strings.Repeat(flag, int(d.word(own)>>i&1))
		}
	default:
		if n.op.rank() < signRank {
			n.args = linked(own, 2, 2)
		}
	}
	if next := linked(own-wordSize, 1, 0); next != nil {
		n.next = next[0]
	}
	return n
}
