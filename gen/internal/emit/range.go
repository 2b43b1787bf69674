package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// rangeType returns the *ranges.Type of a range or multirange.
func (p *Package) rangeType(t sqltype.Type) gocode.Expr {
	t = t.Single()
	if _, ok := p.ranges[t]; !ok {
		successor := gocode.Nil
		if name := t.Def.Successor; name != "" {
			successor = gocode.Runtime(name)
		}
		value := call("ranges.New", gocode.String(t.CodecName()), gocode.String(t.Partner().CodecName()), p.Codec(t.Def.Subtype), successor)
		p.ranges[t] = p.declare(t.Def.Name+" type", "describes "+t.String()+" and its multirange.", value)
	}
	return p.ranges[t]
}

// Parts returns what the runtime needs to take a value apart: the codec of an array's elements, or a range's *ranges.Type.
func (p *Package) Parts(t sqltype.Type) gocode.Expr {
	if t.Array {
		return p.Codec(t.Element())
	}
	return p.rangeType(t)
}
