package nodetree

import (
	"strings"
	"testing"
)

const sample = `{A :name \<\>\ \( :colon :x :none <> :empty "" :ids (o 7 8) :names ("a\ b" "") ` +
	`:const {CONST :constvalue 2 [ -1 1 0 0 0 0 0 0 ] :after true}}`

func TestParse(t *testing.T) {
	n, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{n.Kind(), "A"}, {n.Text("name"), "<> ("}, {n.Text("colon"), ":x"}, {n.Text("none"), ""}, {n.Text("empty"), ""},
		{n.List("ids")[0].Value(), "7"}, {n.List("names")[0].Value(), "a b"},
		{n.Get("const").Text("constvalue"), "\xff\x01"}, {n.Get("const").Text("after"), "true"},
		{n.Get("absent").Get("deeper").Kind(), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestMalformedTreesAreErrors(t *testing.T) {
	trees := []string{"{A b}", "{A :b}", "(})", "{A :constvalue 9 [ 1 ]}", "{A} x", strings.Repeat("(", 1<<20)}
	for end := range len(sample) {
		trees = append(trees, sample[:end])
	}
	for _, tree := range trees {
		if _, err := Parse(tree); err == nil {
			t.Errorf("%.80q was accepted", tree)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := Parse(text); err != nil && n != nil {
			t.Error("a tree came with an error")
		}
	})
}
