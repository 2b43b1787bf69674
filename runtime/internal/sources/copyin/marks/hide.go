package marks

// HideQuoted clears the breaks that lie between quotes, where a doubled quote
// stands for itself. It takes and returns whether a quote is open.
func HideQuoted(words []Word, open bool) bool {
	var carried uint64
	if open {
		carried = ^carried
	}
	for i := range words {
		inside := words[i].Escapes
		inside ^= inside << 1
		inside ^= inside << 2
		inside ^= inside << 4
		inside ^= inside << 8
		inside ^= inside << 16
		inside ^= inside<<32 ^ carried
		words[i].Breaks &^= inside
		carried = uint64(int64(inside) >> 63)
	}
	return carried != 0
}

// HideEscaped clears the breaks that a backslash escapes. It takes and returns
// whether the byte that comes next is escaped.
func HideEscaped(words []Word, pending bool) bool {
	const evenBits = 0x5555555555555555
	var carried uint64
	if pending {
		carried = 1
	}
	for i := range words {
		// In a run of backslashes, the first, third and so on escape. Adding a
		// run's first bit clears the run, which picks out those that start at
		// an even bit.
		slashes := words[i].Escapes &^ carried
		starts := slashes &^ (slashes << 1)
		evenRuns := slashes &^ (slashes + starts&evenBits)
		escaping := evenRuns&evenBits | slashes&^evenRuns&^evenBits
		words[i].Breaks &^= escaping<<1 | carried
		carried = escaping >> 63
	}
	return carried != 0
}
