package jsonpath

import (
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// printer writes a path as the server does. That leaves out some parentheses
// before an accessor, as in (2 * 3).abs() + 1, unless the text is to be faithful.
type printer struct {
	text     []byte
	faithful bool
}

func (p *Path) append(dst []byte, faithful bool) []byte {
	w := printer{dst, faithful}
	if p.strict {
		w.write("strict ")
	}
	w.path(p.first, true)
	return w.text
}

func (w *printer) write(s string) { w.text = append(w.text, s...) }

func (w *printer) quote(prefix, s string) { w.text = chars.AppendJSON(append(w.text, prefix...), s) }

func (w *printer) path(n *item, enclose bool) {
	isOperator := n.op.rank() < operandRank || n.op == opLikeRegex
	if isOperator && enclose || n.next != nil && (n.op == opNumber || w.faithful && (isOperator || n.op.isPredicate())) {
		w.write("(")
		w.item(n)
		w.write(")")
	} else {
		w.item(n)
	}
	for n = n.next; n != nil; n = n.next {
		w.item(n)
	}
}

func (w *printer) list(opener string, items []*item, separator, closer string) {
	w.write(opener)
	for i, n := range items {
		if i > 0 {
			w.write(separator)
		}
		w.path(n, false)
	}
	w.write(closer)
}

func (w *printer) item(n *item) {
	operand := func(i int) { w.path(n.args[i], n.args[i].op.rank() <= n.op.rank()) }
	switch n.op { // the rest go by their rank, or are methods
	case opString:
		w.quote("", n.text)
	case opKey:
		w.quote(".", n.text)
	case opVariable:
		w.quote("$", n.text)
	case opNumber, opBool:
		w.write(n.text)
	case opNull, opElements, opMembers, opCurrent, opRoot, opLast:
		w.write(n.op.String())
	case opNot:
		w.list("!(", n.args, "", ")")
	case opIsUnknown:
		w.list("(", n.args, "", ") is unknown")
	case opFilter:
		w.list("?(", n.args, "", ")")
	case opExists:
		w.list("exists (", n.args, "", ")")
	case opSubscripts:
		w.list("[", n.args, ",", "]")
	case opRange:
		w.list("", n.args, " to ", "")
	case opDescendants:
		w.levels(n.levels)
	case opPlus, opMinus:
		w.write(n.op.String())
		operand(0)
	case opLikeRegex:
		operand(0)
		w.quote(" like_regex ", n.text)
		if n.flags != "" {
			w.quote(" flag ", n.flags)
		}
	default:
		if n.op.isMethod() {
			w.list("."+n.op.String()+"(", n.args, ",", ")")
			return
		}
		operand(0)
		w.write(" " + n.op.String() + " ")
		operand(1)
	}
}

func (w *printer) levels(levels [2]uint32) {
	first, last := levelName(levels[0]), levelName(levels[1])
	switch {
	case levels == [2]uint32{0, lastLevel}:
		w.write(".**")
	case first == last:
		w.write(".**{" + first + "}")
	default:
		w.write(".**{" + first + " to " + last + "}")
	}
}

func levelName(level uint32) string {
	if level == lastLevel {
		return "last"
	}
	return strconv.Itoa(int(level))
}
