package ctype

// Carrier lets a type that embeds it give its Rules to the runtime's other
// packages, without adding to that type's exported methods.
type Carrier struct{ carried Rules }

// Carry returns the Carrier of r.
func Carry(r Rules) Carrier { return Carrier{r} }

func (c *Carrier) rules() Rules { return c.carried }

// Of returns the Rules of a value that embeds a Carrier.
func Of(v interface{ rules() Rules }) Rules { return v.rules() }
