package gocode

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// checked renders a file and type-checks it.
func checked(t rapid.TB, file *File) (string, *types.Package) {
	t.Helper()
	text, err := file.Render()
	if err != nil {
		t.Fatal(err)
	}
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, "", text, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", positions, []*ast.File{tree}, nil)
	if err != nil || !ast.IsGenerated(tree) {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return string(text), pkg
}

func valueOf(t rapid.TB, e Expr) string {
	file := NewFile("p", PackageNames(), "")
	file.Consts("", Expr{}, Field{Name: "c", Value: e})
	_, pkg := checked(t, file)
	return pkg.Scope().Lookup("c").(*types.Const).Val().ExactString()
}

func number(t *rapid.T, depth int) (Expr, int64) {
	if depth == 0 {
		n := rapid.Int64Range(-9, 9).Draw(t, "n")
		return Int(n), n
	}
	a, x := number(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	b, y := number(t, depth-1)
	op := rapid.SampledFrom([]string{"+", "-", "*", "&", "|", "^", "complement"}).Draw(t, "op")
	if op == "complement" {
		return b.Complement(), ^y
	}
	return a.Op(op, b), map[string]int64{"+": x + y, "-": x - y, "*": x * y, "&": x & y, "|": x | y, "^": x ^ y}[op]
}

func condition(t *rapid.T, depth int) (Expr, bool) {
	if depth == 0 {
		a, x := number(t, 2)
		b, y := number(t, 0)
		op := rapid.SampledFrom([]string{"<", "<=", "==", "!=", ">", ">=", "constant"}).Draw(t, "op")
		if op == "constant" {
			return Bool(x < y), x < y
		}
		return a.Op(op, b), map[string]bool{"<": x < y, "<=": x <= y, "==": x == y, "!=": x != y, ">": x > y, ">=": x >= y}[op]
	}
	a, x := condition(t, depth-1)
	b, y := condition(t, depth-1)
	switch rapid.IntRange(0, 3).Draw(t, "op") {
	case 0:
		return And(a, b), x && y
	case 1:
		return Or(a, b), x || y
	case 2:
		return a.Op("==", b), x == y
	}
	return Not(a), !x
}

func TestExpressionsKeepTheirMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if e, want := number(t, 4); valueOf(t, e) != strconv.FormatInt(want, 10) {
			t.Fatalf("%#v is not %d", e.code, want)
		}
		if e, want := condition(t, 3); valueOf(t, e) != strconv.FormatBool(want) || valueOf(t, Not(e)) == strconv.FormatBool(want) {
			t.Fatalf("%#v is not %v", e.code, want)
		}
	})
}

func TestAnyTextIsSafe(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\r", "*/", "/*", "`", `"`, "\x00", "\xff", "\ufeff", "//go:build x", "go:embed x", "+build x", "line x:1", "func", "_", "9",
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "pieces"), "")
		exported := Exported(text)
		if !token.IsExported(exported) || token.IsExported(Unexported(text)) {
			t.Fatalf("got the names %s and %s", exported, Unexported(text))
		}
		file := NewFile("p", PackageNames(), text)
		file.Struct(text, file.Names.Unique(exported)).Add(Field{Name: exported, Value: Name("int"), Comment: text + "."})
		file.Func(text, file.Names.Unique(Unexported(text)), Signature{Results: []Expr{Name("string")}}, func(b *Block) {
			b.Comment(text)
			b.Return(b.Define(text, String(text)))
		})
		source, _ := checked(t, file)
		for _, directive := range []string{"\n//go:", "\n// +build", "\n//line "} {
			if strings.Contains(source, directive) {
				t.Fatalf("a comment became a directive:\n%s", source)
			}
		}
		if got, _ := strconv.Unquote(valueOf(t, String(text))); got != text {
			t.Fatalf("the literal holds %q", got)
		}
	})
}

func TestBlocksLeaveNoResidue(t *testing.T) {
	file, n := NewFile("p", PackageNames(), ""), Name("n")
	file.Func("", "f", Signature{Params: []Field{{Name: "n", Value: Name("int")}}, Results: []Expr{Name("int")}}, func(b *Block) {
		b.Var("unused", Name("int"))
		b.Define("unused", n)
		total := b.Define("n", n.Plus(0))
		b.If(True, func(b *Block) { b.Update(total, "+=", Int(1)) })
		b.If(And(False, n.Op("<", Int(0))), func(b *Block) { b.Return(n) })
		b.IfElse(n.Op("<", Int(0)), func(*Block) {}, func(b *Block) { b.Return(n) })
		b.Mark(&Label{Name: "unused"})
		b.Return(total)
		b.Return(n)
	})
	const want = "func f(n int) int {\n\tn2 := n\n\tn2++\n\tif n >= 0 {\n\t\treturn n\n\t}\n\treturn n2\n}\n"
	if got, _ := checked(t, file); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestNames(t *testing.T) {
	for text, want := range map[string]string{
		"store_id": "StoreID storeID", "ID": "ID id", "?column?": "Column column", "2nd": "X2nd x2nd", "日本": "X日本 日本", "": "X value",
	} {
		if got := Exported(text) + " " + Unexported(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestPredeclared(t *testing.T) {
	if want := types.Universe.Names(); !slices.Equal(predeclared, want) {
		t.Errorf("got %v, want %v", predeclared, want)
	}
}
