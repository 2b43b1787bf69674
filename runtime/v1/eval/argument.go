package eval

// Argument is one of the arguments of a function that takes any number of any type, as text.
type Argument struct {
	Text string
	Null bool
}
