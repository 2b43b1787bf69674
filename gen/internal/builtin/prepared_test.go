package builtin

import (
	"testing"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

func TestChecksOfARegexDependOnItsUse(t *testing.T) {
	for source, passes := range map[string]int{`(`: 0, `a*?b*`: 1, `(ab)+`: 2, `(a|b)c+`: 3} {
		for i, use := range []string{"regex", "regexextent", "regexgroups"} {
			err := CheckPrepared(sqltype.Type{Kind: sqltype.Prepared, Def: parsed().defs[use]}, source)
			if (err == nil) != (i < passes) {
				t.Errorf("%s as %s: got %v", source, use, err)
			}
		}
	}
}
