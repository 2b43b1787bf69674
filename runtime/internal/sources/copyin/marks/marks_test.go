package marks

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomBytes(random *rand.Rand, size int) []byte {
	const alphabet = "\\\\,,\n\r\x00\x01\x7f\x80\xffab"
	data, letters := make([]byte, size), 1+random.IntN(len(alphabet))
	for i := range data {
		data[i] = alphabet[random.IntN(letters)]
		if random.IntN(8) == 0 {
			data[i] = byte(random.Uint32())
		}
	}
	return data
}

func TestKernelsAgreeWithTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		count := random.IntN(6)
		data, got, want := randomBytes(random, count*WordSize), make([]Word, count), make([]Word, count)
		ends, escapes, unusual := classify(got, data, ',', '\\')
		wantEnds, wantEscapes, wantUnusual := classifyPortable(want, data, ',', '\\')
		if !slices.Equal(got, want) || ends != wantEnds || escapes != wantEscapes || unusual != wantUnusual {
			t.Fatalf("classify(%q) = %x, want %x", data, got, want)
		}
		positions, wantPositions := make([]uint32, len(data)+Slack+1), make([]uint32, len(data))
		n, wantN := flatten(positions, got, 7), flattenPortable(wantPositions, got, 7)
		if !slices.Equal(positions[:n], wantPositions[:wantN]) || positions[len(positions)-1] != 0 {
			t.Fatalf("flatten(%x) = %d, want %d", got, positions, wantPositions[:wantN])
		}
	}
}

func TestHiding(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 4000 {
		data, quotes, state := randomBytes(random, random.IntN(300)), round%2 == 0, round%4 < 2
		words, _ := Classify(make([]Word, 5), data, ',', '\\')
		if quotes {
			HideQuoted(words, state)
		} else {
			HideEscaped(words, state)
		}
		var want []uint32
		for i, c := range data {
			if !state && (c == ',' || c == '\n' || c == '\r') {
				want = append(want, uint32(i))
			}
			state = quotes && state != (c == '\\') || !quotes && !state && c == '\\'
		}
		if got := AppendBreaks(make([]uint32, 0, 5*WordSize+Slack), words, 0); !slices.Equal(got, want) {
			t.Fatalf("breaks of %q (quotes: %t) = %d, want %d", data, quotes, got, want)
		}
	}
}
