package gocode

import "slices"

// The time to compile a function grows with the square of its length, so code
// that is repeated for very many items goes in functions of a few items each.
const (
	// MaxUnbatched is the most items whose code stays in one function.
	MaxUnbatched = 100
	batchSize    = 40
)

// Each emits code for each of n items. That code may not leave its block, and
// what it declares may be out of scope after it.
func (b *Block) Each(n int, item func(b *Block, i int)) {
	emit := func(b *Block, from, to int) {
		for i := from; i < to; i++ {
			item(b, i)
		}
	}
	if n <= MaxUnbatched {
		emit(b, 0, n)
		return
	}
	for from := 0; from < n; from += batchSize {
		b.Do(b.Func(Signature{}, func(b *Block) { emit(b, from, min(from+batchSize, n)) }).Call())
	}
}

// All is And for any number of conditions.
func (b *Block) All(conditions []Expr) Expr {
	if len(conditions) <= MaxUnbatched {
		return And(conditions...)
	}
	all := True
	for batch := range slices.Chunk(conditions, batchSize) {
		all = And(all, b.Func(Signature{Results: []Expr{Name("bool")}}, func(b *Block) { b.Return(And(batch...)) }).Call())
	}
	return all
}
