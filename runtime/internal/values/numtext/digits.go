package numtext

import (
	"encoding/binary"
	"math/bits"
)

// AppendInt is strconv.AppendInt in base 10, at twice the speed. It may overwrite dst's spare capacity.
func AppendInt(dst []byte, v int64) []byte {
	if v < 0 {
		return AppendUint(append(dst, '-'), -uint64(v))
	}
	return AppendUint(dst, uint64(v))
}

// AppendUint is AppendInt without a sign.
func AppendUint(dst []byte, v uint64) []byte {
	const asciiZeros = 0x3030303030303030
	if v >= 1e8 {
		return binary.LittleEndian.AppendUint64(AppendUint(dst, v/1e8), eightDigits(v%1e8)|asciiZeros)
	}
	digits := eightDigits(v)
	zeros := min(bits.TrailingZeros64(digits)/8, 7)
	dst = binary.LittleEndian.AppendUint64(dst, (digits|asciiZeros)>>(8*zeros))
	return dst[:len(dst)-zeros]
}

// eightDigits gives each digit of a number below 10^8 a byte, the first the lowest.
// Each step halves all the parts at once, by multiplying with a reciprocal.
func eightDigits(v uint64) uint64 {
	fours := v/1e4 | v%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f000f000f000f
	return tens | (twos-10*tens)<<8
}
