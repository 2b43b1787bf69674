//go:build avo

// This program writes the AVX2 twin of countAlike, for whole pages.
package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	pageSize    = 8192
	itemSize    = 4
	lanes       = 8
	offsetMask  = 0x7fff
	lengthShift = 17
	normal      = 1 << 15
	placedMask  = 3<<15 | 7
	shapeOffset = 16
)

func main() {
	asm.ConstraintExpr("!purego")
	asm.TEXT("allAlikeAVX2", asm.NOSPLIT, "func(page *[8192]byte, items *uint32, count int, like, mask uint64, start, upper uint32) bool")
	items := asm.Load(asm.Param("items"), asm.GP64())
	last := asm.Load(asm.Param("count"), asm.GP64())
	asm.LEAQ(operand.Mem{Base: items, Index: last, Scale: itemSize, Disp: -lanes * itemSize}, last)
	result := asm.GP8()
	asm.XORB(result, result)

	checkPlaces(items, last)
	asm.JNZ(operand.LabelRef("done"))
	checkShapes(items, last)
	asm.SETEQ(result)

	asm.Label("done")
	asm.Store(result, asm.ReturnIndex(0))
	asm.RET()
	asm.Generate()
}

// eachGroup loops over the line pointers, eight at a time. The last eight may overlap those before.
func eachGroup(label string, first, last reg.Register, body func(at operand.Mem)) {
	at := asm.GP64()
	asm.MOVQ(first, at)
	asm.Label(label)
	body(operand.Mem{Base: at})
	asm.ADDQ(operand.U8(lanes*itemSize), at)
	asm.CMPQ(at, last)
	asm.JB(operand.LabelRef(label))
	body(operand.Mem{Base: last})
}

func broadcast(scalar reg.Register) reg.VecVirtual {
	vector := asm.YMM()
	asm.VMOVD(scalar, vector.AsX())
	asm.VPBROADCASTD(vector.AsX(), vector)
	return vector
}

func constant(value uint32) reg.VecVirtual {
	scalar := asm.GP32()
	asm.MOVL(operand.U32(value), scalar)
	return broadcast(scalar)
}

// checkPlaces sets the zero flag if every pointer is in use and leads to a tuple inside the page.
func checkPlaces(first, last reg.Register) {
	start, upper := broadcast(asm.Load(asm.Param("start"), asm.GP32())), broadcast(asm.Load(asm.Param("upper"), asm.GP32()))
	offsets, size, inUse := constant(offsetMask), constant(pageSize), constant(normal)
	states, margins := asm.YMM(), asm.YMM()
	asm.VPXOR(states, states, states)
	asm.VPXOR(margins, margins, margins)
	eachGroup("places", first, last, func(at operand.Mem) {
		item, offset, length, end := asm.YMM(), asm.YMM(), asm.YMM(), asm.YMM()
		asm.VMOVDQU(at, item)
		asm.VPAND(offsets, item, offset)
		asm.VPSRLD(operand.U8(lengthShift), item, length)
		asm.VPXOR(inUse, item, item)
		asm.VPOR(item, states, states)
		asm.VPADDD(offset, length, end)
		asm.VPSUBD(end, size, end)
		asm.VPSUBD(upper, offset, offset)
		asm.VPSUBD(start, length, length)
		for _, margin := range []reg.VecVirtual{end, offset, length} {
			asm.VPOR(margin, margins, margins)
		}
	})
	asm.Comment("A negative margin is a fault.")
	asm.VPSRAD(operand.U8(31), margins, margins)
	asm.VPOR(margins, states, states)
	asm.VPTEST(constant(placedMask), states)
	asm.VZEROUPPER()
}

// checkShapes sets the zero flag if the headers agree. Gather instructions would be slower.
func checkShapes(first, last reg.Register) {
	page := asm.Load(asm.Param("page"), asm.GP64())
	like, differences := asm.Load(asm.Param("like"), asm.GP64()), asm.GP64()
	asm.XORQ(differences, differences)
	eachGroup("shapes", first, last, func(at operand.Mem) {
		for lane := range lanes {
			word := asm.GP64()
			asm.MOVL(at.Offset(lane*itemSize), word.As32())
			asm.ANDL(operand.U32(offsetMask), word.As32())
			asm.MOVQ(operand.Mem{Base: page, Index: word, Scale: 1, Disp: shapeOffset}, word)
			asm.XORQ(like, word)
			asm.ORQ(word, differences)
		}
	})
	asm.TESTQ(asm.Load(asm.Param("mask"), asm.GP64()), differences)
}
