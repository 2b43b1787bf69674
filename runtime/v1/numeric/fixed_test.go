package numeric_test

import (
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// decode reads a value as a generated deformer does, with other bytes after it.
// The stored form itself is checked against the server with the codec.
func decode(d *numeric.Decoder, v numeric.Value, scale int) (int64, bool) {
	stored := numeric.Type.Store([]byte{0}, v)
	stored[0] = byte(len(stored)<<1 | 1)
	stored = append(stored, 0xff, 0xfe, 0xfd, 0xfc, 0xfb, 0xfa, 0xf9, 0xf8)
	head := binary.LittleEndian.Uint32(stored)
	shape := d.Shape(head)
	return shape.Scaled(binary.LittleEndian.Uint64(stored[3:]), uint(scale)), shape.Fits(head)
}

func TestDecoderReadsEveryValueInItsRange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for scale := range numeric.MaxDecodedScale + 1 {
		d := numeric.NewDecoder(scale)
		for range 20000 {
			// Zeros at both ends give every length and weight.
			want := random.Int64N(1e13) / pow10(random.IntN(14))
			want -= want % pow10(random.IntN(14))
			if random.IntN(2) == 0 {
				want = -want
			}
			if got, ok := decode(&d, numeric.FromScaled(want, int32(scale)), scale); !ok || got != want {
				t.Fatalf("scale %d: got %d, %v; want %d", scale, got, ok, want)
			}
		}
	}
}

func pow10(n int) int64 { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil).Int64() }

func TestDecoderRefusesOtherValues(t *testing.T) {
	d := numeric.NewDecoder(2)
	for _, text := range []string{"NaN", "Infinity", "1.5", "1.500", "1000000000000.00", "-1e40"} {
		v, err := pg.ParseNumeric(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := decode(&d, v, 2); ok {
			t.Errorf("%s was read as %d", text, got)
		}
	}
}

func TestMulScaledDetectsOverflow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100000 {
		a, b := int64(random.Uint64())>>random.IntN(64), int64(random.Uint64())>>random.IntN(64)
		want := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
		if got, ok := numeric.MulScaled(a, b); ok != want.IsInt64() || ok && got != want.Int64() {
			t.Fatalf("%d * %d: got %d, %v; want %s", a, b, got, ok, want)
		}
	}
}
