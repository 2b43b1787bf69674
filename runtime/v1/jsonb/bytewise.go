package jsonb

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// RequireBytewise raises an error unless the default collation, which c must
// be, lets Type.Compare stand for CompareCollated. Sorts have no collator.
func RequireBytewise(c *text.Collator) {
	if c.Compare("B", "a") > 0 {
		panic(fault.Newf(fault.FeatureNotSupported, "sorting jsonb under a language collation is not supported: sort by a field's text"))
	}
}
