//go:build ignore

// This program writes kernels_amd64.s.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The layout of a Word.
const (
	breaksAt = 8 * iota
	endsAt
	escapesAt
	unusualAt
	wordBytes
)

func main() {
	ConstraintExpr("!purego")
	classify()
	flatten()
	Generate()
}

func classify() {
	TEXT("classifyAVX2", NOSPLIT,
		"func(words *uint64, data *byte, count int, delimiter, escape byte) (ends int, escapes, unusual uint64)")
	word := Mem{Base: Load(Param("words"), GP64())}
	data := Mem{Base: Load(Param("data"), GP64())}
	count := Load(Param("count"), GP64())
	delimiter, escape := broadcast(Load(Param("delimiter"), GP32())), broadcast(Load(Param("escape"), GP32()))
	lf, cr, one := broadcast(constant('\n')), broadcast(constant('\r')), broadcast(constant(1))
	endCount, anyEscapes, anyUnusual := zero(), zero(), zero()

	Label("word")
	low, high := YMM(), YMM()
	VMOVDQU(data, low)
	VMOVDQU(data.Offset(32), high)
	lowEnds, highEnds := either(equal(low, lf), equal(low, cr)), either(equal(high, lf), equal(high, cr))
	MOVQ(mask(either(lowEnds, equal(low, delimiter)), either(highEnds, equal(high, delimiter))), word.Offset(breaksAt))

	ends := mask(lowEnds, highEnds)
	MOVQ(ends, word.Offset(endsAt))
	POPCNTQ(ends, ends)
	ADDQ(ends, endCount)

	escapes := mask(equal(low, escape), equal(high, escape))
	MOVQ(escapes, word.Offset(escapesAt))
	ORQ(escapes, anyEscapes)

	Comment("As signed bytes, NUL and all that is not ASCII are less than one.")
	VPCMPGTB(low, one, low)
	VPCMPGTB(high, one, high)
	unusual := mask(low, high)
	MOVQ(unusual, word.Offset(unusualAt))
	ORQ(unusual, anyUnusual)

	ADDQ(U8(64), data.Base)
	ADDQ(U8(wordBytes), word.Base)
	DECQ(count)
	JNZ(LabelRef("word"))

	Store(endCount, Return("ends"))
	Store(anyEscapes, Return("escapes"))
	Store(anyUnusual, Return("unusual"))
	VZEROUPPER()
	RET()
}

// flatten writes positions in fixed groups, some of them junk to be overwritten,
// because a branch for each would be mispredicted in every word.
func flatten() {
	const firstGroup, laterGroups = 12, 8
	TEXT("flattenBMI", NOSPLIT, "func(positions *uint32, words *uint64, count int, base uint32) int")
	first := Load(Param("positions"), GP64())
	word := Mem{Base: Load(Param("words"), GP64())}
	count := Load(Param("count"), GP64())
	base := Load(Param("base"), GP32())
	total, breaks, out := zero(), GP64(), Mem{Base: GP64()}
	group := func(size int) {
		for i := range size {
			position := GP64()
			TZCNTQ(breaks, position)
			BLSRQ(breaks, breaks)
			ADDL(base, position.As32())
			MOVL(position.As32(), out.Offset(4*i))
		}
		ADDQ(U8(4*size), out.Base)
		TESTQ(breaks, breaks)
	}

	Label("word")
	MOVQ(word.Offset(breaksAt), breaks)
	LEAQ(Mem{Base: first, Index: total, Scale: 4}, out.Base)
	found := GP64()
	POPCNTQ(breaks, found)
	ADDQ(found, total)
	group(firstGroup)
	JZ(LabelRef("next"))

	Label("more")
	group(laterGroups)
	JNZ(LabelRef("more"))

	Label("next")
	ADDL(U8(64), base)
	ADDQ(U8(wordBytes), word.Base)
	DECQ(count)
	JNZ(LabelRef("word"))
	Store(total, ReturnIndex(0))
	RET()
}

func zero() Register {
	r := GP64()
	XORQ(r, r)
	return r
}

func constant(value byte) Register {
	r := GP32()
	MOVL(U32(value), r)
	return r
}

func broadcast(value Register) Register {
	v := YMM()
	VMOVD(value, v.AsX())
	VPBROADCASTB(v.AsX(), v)
	return v
}

func equal(a, b Register) Register {
	v := YMM()
	VPCMPEQB(a, b, v)
	return v
}

func either(a, b Register) Register {
	v := YMM()
	VPOR(a, b, v)
	return v
}

// mask joins the sign bits of two vectors.
func mask(low, high Register) Register {
	joined, upper := GP64(), GP64()
	VPMOVMSKB(low, joined.As32())
	VPMOVMSKB(high, upper.As32())
	SHLQ(U8(32), upper)
	ORQ(upper, joined)
	return joined
}
