package nodetree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// maxDepth bounds recursion here and in whatever walks a tree.
const maxDepth = 4000

type parser struct {
	text string
	at   int

	// Views are long and repetitive, and every command reads them all, so
	// equal tokens share a node and fields are gathered before they are kept.
	tokens  map[string]*Node
	pending []field
}

// Parse reads a tree. An empty list is nil.
func Parse(text string) (*Node, error) {
	p := &parser{text: text, tokens: map[string]*Node{}}
	return fault.Try(func() *Node {
		root := p.value(p.token(), 0)
		if strings.TrimSpace(text[p.at:]) != "" {
			panic(p.fail("text follows its end"))
		}
		return root
	})
}

func (p *parser) fail(problem string) *fault.Error {
	return fault.Newf(fault.DataCorrupted, "unreadable node tree at byte %d: %s", p.at, problem)
}

func isSpace(c byte) bool   { return c == ' ' || c == '\n' || c == '\t' }
func isBracket(c byte) bool { return c == '(' || c == ')' || c == '{' || c == '}' }

// token returns the next token with its backslashes.
func (p *parser) token() string {
	for p.at < len(p.text) && isSpace(p.text[p.at]) {
		p.at++
	}
	if p.at == len(p.text) {
		panic(p.fail("it ends early"))
	}
	start := p.at
	for p.at < len(p.text) && !isSpace(p.text[p.at]) && !isBracket(p.text[p.at]) {
		if p.text[p.at] == '\\' && p.at+1 < len(p.text) {
			p.at++
		}
		p.at++
	}
	p.at = max(p.at, start+1)
	return p.text[start:p.at]
}

func (p *parser) value(token string, depth int) *Node {
	if depth > maxDepth {
		panic(p.fail("it is nested too deeply"))
	}
	switch token {
	case "<>":
		return nil
	case "{":
		return p.structure(depth)
	case "(":
		return p.list(depth)
	case ")", "}":
		panic(p.fail("a value is missing"))
	}
	n := p.tokens[token]
	if n == nil {
		n = &Node{text: unescape(token)}
		p.tokens[token] = n
	}
	return n
}

func (p *parser) structure(depth int) *Node {
	kind, first := p.token(), len(p.pending)
	for token := p.token(); token != "}"; token = p.token() {
		name, ok := strings.CutPrefix(token, ":")
		if !ok {
			panic(p.fail("a field's name is missing"))
		}
		value := p.value(p.token(), depth+1)
		if name == "constvalue" && value != nil {
			value = p.datum(value.Number())
		}
		if value != nil {
			p.pending = append(p.pending, field{name, value})
		}
	}
	n := &Node{kind: kind, fields: slices.Clone(p.pending[first:])}
	p.pending = p.pending[:first]
	return n
}

func (p *parser) list(depth int) *Node {
	n, token := &Node{}, p.token()
	if len(token) == 1 && strings.ContainsAny(token, "iobx") { // says what kind of numbers follow
		token = p.token()
	}
	for ; token != ")"; token = p.token() {
		n.items = append(n.items, p.value(token, depth+1))
	}
	return n
}

// datum reads a list of bytes. A value that fits in a word is written as all of it.
func (p *parser) datum(size int64) *Node {
	if p.token() != "[" {
		panic(p.fail("a datum is missing"))
	}
	var bytes []byte
	for token := p.token(); token != "]"; token = p.token() {
		b, err := strconv.ParseInt(token, 10, 16)
		if err != nil {
			panic(p.fail("a datum is malformed"))
		}
		bytes = append(bytes, byte(b))
	}
	if size < 0 || size > int64(len(bytes)) {
		panic(p.fail("a datum is too short"))
	}
	return &Node{text: string(bytes[:size])}
}

func unescape(token string) string {
	if len(token) >= 2 && token[0] == '"' && token[len(token)-1] == '"' {
		token = token[1 : len(token)-1]
	}
	if !strings.Contains(token, `\`) {
		return token
	}
	text := make([]byte, 0, len(token))
	for i := 0; i < len(token); i++ {
		if token[i] == '\\' && i+1 < len(token) {
			i++
		}
		text = append(text, token[i])
	}
	return string(text)
}
