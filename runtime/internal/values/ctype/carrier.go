package ctype

// Carrier lets a type that embeds it give its Rules to the runtime's other
// packages, without adding to that type's exported methods.
type Carrier struct {
	carried  Rules
	attached any
}

// Carry returns the Carrier of r.
func Carry(r Rules) Carrier { return Carrier{carried: r} }

func (c *Carrier) rules() Rules { return c.carried }

func (c *Carrier) attachment() *any { return &c.attached }

// Attached returns the T that lives as long as a value that embeds a Carrier,
// and is zero at first. There is room for one type only.
func Attached[T any](v interface{ attachment() *any }) *T {
	slot := v.attachment()
	if *slot == nil {
		*slot = new(T)
	}
	return (*slot).(*T)
}

// Of returns the Rules of a value that embeds a Carrier.
func Of(v interface{ rules() Rules }) Rules { return v.rules() }
