package exact

import (
	"math"
	"reflect"
	"testing"

	"github.com/pgspecialize/specialize/runtime/pg"
)

type sample struct {
	signalling float32
	zero       float64
	none, some []byte
	lists      [][]int16
	text       string
	amount     pg.Numeric
	id         [2]byte
	on         bool
}

func TestValuesSurviveAndDamageIsAnError(t *testing.T) {
	const signalling = 0x7f800001
	var amount pg.Numeric
	if err := amount.UnmarshalText([]byte("-1.500")); err != nil {
		t.Fatal(err)
	}
	want := sample{
		math.Float32frombits(signalling), math.Copysign(0, -1), nil, []byte{}, [][]int16{nil, {}, {math.MinInt16}},
		"\xff\x00", amount, [2]byte{1, 255}, true,
	}
	data, err := Encode(want)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := Decode(reflect.TypeFor[sample](), data)
	if err != nil {
		t.Fatal(err)
	}
	got := decoded.(sample)
	if math.Float32bits(got.signalling) != signalling || !math.Signbit(got.zero) {
		t.Errorf("the floats became %x and %v", math.Float32bits(got.signalling), got.zero)
	}
	if got.signalling, want.signalling = 0, 0; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
	for i := range data {
		if _, err := Decode(reflect.TypeFor[sample](), data[:i]); err == nil {
			t.Errorf("%d bytes of %d were enough", i, len(data))
		}
	}
	if _, err := Decode(reflect.TypeFor[sample](), append(data, 0)); err == nil {
		t.Error("a byte too many was let pass")
	}
	if _, err := Encode(struct{ p *int }{}); err == nil {
		t.Error("a pointer was encoded")
	}
}
