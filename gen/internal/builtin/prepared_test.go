package builtin

import (
	"testing"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

func TestChecksOfARegexDependOnWhetherItHasFlags(t *testing.T) {
	for source, passes := range map[string]int{`(a)(?=(\1))`: 0, `(`: 1, `(a|b)\1`: 2} {
		for i, use := range []string{"flaggedregex", "regex"} {
			err := CheckPrepared(sqltype.Type{Kind: sqltype.Prepared, Def: parsed().defs[use]}, source)
			if (err == nil) != (i < passes) {
				t.Errorf("%s as %s: got %v", source, use, err)
			}
		}
	}
}
