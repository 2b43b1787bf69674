//go:build avo

// This program writes the AVX2 twin of foldGo.
package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectorSize = 32
	cacheLine  = 64
	rowSize    = 128
	rows       = 64
	extraRows  = 2
	prime      = 16777619
	shift      = 17
)

func main() {
	asm.ConstraintExpr("!purego")
	asm.TEXT("foldAVX2", asm.NOSPLIT, "func(page *[8192]byte, start *[32]uint32) uint32")
	page := operand.Mem{Base: asm.Load(asm.Param("page"), asm.GP64())}
	start := operand.Mem{Base: asm.Load(asm.Param("start"), asm.GP64())}

	scalar, primes := asm.GP32(), asm.YMM()
	asm.MOVL(operand.U32(prime), scalar)
	asm.VMOVD(scalar, primes.AsX())
	asm.VPBROADCASTD(primes.AsX(), primes)
	var sums [rowSize / vectorSize]reg.VecVirtual
	for i := range sums {
		sums[i] = asm.YMM()
		asm.VMOVDQU(start.Offset(i*vectorSize), sums[i])
	}

	asm.MOVL(operand.U32(rows), scalar)
	asm.Label("row")
	for line := 0; line < rowSize; line += cacheLine {
		asm.PREFETCHT1(page.Offset(rows*rowSize + line)) // of the next page
	}
	for i, sum := range sums {
		asm.VPXOR(page.Offset(i*vectorSize), sum, sum)
		scramble(sum, primes)
	}
	asm.ADDQ(operand.U32(rowSize), page.Base)
	asm.DECL(scalar)
	asm.JNZ(operand.LabelRef("row"))

	asm.Comment("Rows of zeros.")
	for range extraRows {
		for _, sum := range sums {
			scramble(sum, primes)
		}
	}

	asm.Comment("Fold the 32 sums into one.")
	total, half := sums[0], asm.XMM()
	for _, sum := range sums[1:] {
		asm.VPXOR(sum, total, total)
	}
	asm.VEXTRACTI128(operand.U8(1), total, half)
	asm.VPXOR(half, total.AsX(), total.AsX())
	for _, bytes := range []operand.U8{8, 4} {
		asm.VPSRLDQ(bytes, total.AsX(), half)
		asm.VPXOR(half, total.AsX(), total.AsX())
	}
	asm.VMOVD(total.AsX(), scalar)
	asm.VZEROUPPER()
	asm.Store(scalar, asm.ReturnIndex(0))
	asm.RET()
	asm.Generate()
}

func scramble(sum, primes reg.VecVirtual) {
	shifted := asm.YMM()
	asm.VPSRLD(operand.U8(shift), sum, shifted)
	asm.VPMULLD(primes, sum, sum)
	asm.VPXOR(shifted, sum, sum)
}
