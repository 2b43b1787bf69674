package gocode

import (
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The packages that generated code may import. No name may hide one.
var (
	runtimePackages = []string{
		"accum", "arith", "array", "bitstring", "bytea", "citext", "codec", "composite", "datetime", "digest", "domain", "engine", "enum", "eval",
		"fleet", "geometric", "hstore", "inet", "jsonb", "jsonpath", "ltree", "macaddr", "money", "numeric", "percentiles", "postgis", "printed", "program",
		"random", "ranges", "regex", "sample", "system", "text", "textsearch", "uuid", "vector",
	}
	publicPackages   = []string{"pg", "run", "source"}
	standardPackages = []string{"cmp", "context", "iter", "math", "strings"}
)

// BeamPackage is in a module of its own.
const BeamPackage = Module + "/beam/pgbeam"

// predeclared is what package go/types would say, were it not so slow to compile.
var predeclared = strings.Fields(`any append bool byte cap clear close comparable complex complex128 complex64
	copy delete error false float32 float64 imag int int16 int32 int64 int8 iota len make max min new nil
	panic print println real recover rune string true uint uint16 uint32 uint64 uint8 uintptr`)

// Names is a scope that hands out identifiers. The zero value is a struct's.
type Names struct {
	outer *Names
	taken map[string]bool
}

// PackageNames returns the scope of a package, in which predeclared and
// imported names are taken.
func PackageNames() *Names {
	n := &Names{}
	n.Reserve(slices.Concat(predeclared, runtimePackages, publicPackages, standardPackages)...)
	n.Reserve("main", "init", "pgbeam")
	return n
}

// Inner returns a scope that hides none of n's names.
func (n *Names) Inner() *Names { return &Names{outer: n} }

// Reserve takes names as they are.
func (n *Names) Reserve(names ...string) {
	if n.taken == nil {
		n.taken = map[string]bool{}
	}
	for _, name := range names {
		n.taken[name] = true
	}
}

// Taken reports whether a name is in use, or is a keyword.
func (n *Names) Taken(name string) bool {
	for scope := n; scope != nil; scope = scope.outer {
		if scope.taken[name] {
			return true
		}
	}
	return token.IsKeyword(name)
}

// Unique takes name, or if it must, name with a number.
func (n *Names) Unique(name string) string {
	unique := name
	for i := 2; n.Taken(unique); i++ {
		unique = name + strconv.Itoa(i)
	}
	n.Reserve(unique)
	return unique
}

func isIdentifier(text string) bool { return token.IsIdentifier(text) }

var initialisms = []string{"api", "csv", "html", "http", "id", "ip", "json", "sku", "sql", "uri", "url", "utc", "uuid", "xml"}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func capitalized(words []string) string {
	var name strings.Builder
	for _, word := range words {
		if slices.Contains(initialisms, word) {
			word = strings.ToUpper(word)
		}
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		name.WriteString(string(letters))
	}
	return name.String()
}

// Exported turns any text into an exported identifier: store_id is StoreID.
func Exported(text string) string {
	name := capitalized(words(text))
	if !token.IsExported(name) {
		return "X" + name
	}
	return name
}

// Unexported turns any text into an unexported identifier: store_id is storeID.
func Unexported(text string) string {
	parts := words(text)
	if len(parts) == 0 {
		return "value"
	}
	first := []rune(parts[0])
	first[0] = unicode.ToLower(first[0])
	if parts[0] == strings.ToUpper(parts[0]) {
		first = []rune(strings.ToLower(parts[0]))
	}
	name := string(first) + capitalized(parts[1:])
	if !unicode.IsLetter(first[0]) || token.IsExported(name) {
		return "x" + name
	}
	return name
}
