package ctype

// Carrier lets a type that embeds it give its Rules to the runtime's other
// packages, without adding to that type's exported methods.
type Carrier struct {
	carried  Rules
	attached any
	doubt    *func() // a pointer keeps a Carrier comparable
}

// Carry returns the Carrier of r. doubt is set if r may not be the server's.
func Carry(r Rules, doubt func()) Carrier { return Carrier{carried: r, doubt: &doubt} }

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

type doubter interface{ doubts() *func() }

func (c *Carrier) doubts() *func() { return c.doubt }

// InDoubt reports whether a value that embeds a Carrier has yet to be told that a result depends on it.
func InDoubt(v doubter) bool { return v.doubts() != nil && *v.doubts() != nil }

// Doubt tells it so.
func Doubt(v doubter) {
	if doubt := v.doubts(); InDoubt(v) {
		(*doubt)()
		*doubt = nil
	}
}
