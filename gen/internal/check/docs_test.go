package check

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
)

var update = flag.Bool("update", false, "rewrite the function list in docs/functions.md")

const (
	docsPath   = "../../../docs/functions.md"
	docsMarker = "<!-- The rest is written by: go test ./gen/internal/check -run Docs -update -->\n"
)

func functionList() string {
	var operators, functions, aggregates strings.Builder
	for _, name := range builtin.Names() {
		list := &functions
		if builtin.IsOperator(name) {
			list = &operators
		} else if builtin.AggregateNamed(name) != nil {
			list = &aggregates
		}
		overloads := mapped(builtin.Signatures(name), func(s string) string {
			return strings.Replace(strings.TrimPrefix(s, name), ") ", ") → ", 1)
		})
		fmt.Fprintf(list, "| `%s` | %s |\n", strings.ReplaceAll(name, "|", `\|`), strings.Join(overloads, "; "))
	}
	const header = "\n\n| Name | Overloads |\n|---|---|\n"
	return "\n## Operators" + header + operators.String() +
		"\n## Functions" + header + functions.String() +
		"\n## Aggregates" + header + aggregates.String()
}

func TestDocsListEveryFunction(t *testing.T) {
	text, err := os.ReadFile(docsPath)
	if err != nil {
		t.Fatal(err)
	}
	prose, list, _ := strings.Cut(string(text), docsMarker)
	if *update {
		if err := os.WriteFile(docsPath, []byte(prose+docsMarker+functionList()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if list != functionList() {
		t.Error("docs/functions.md is stale: run this test with -update")
	}
}
