package numberpattern

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const (
	romanWidth = len("MMMDCCCLXXXVIII")
	maxRoman   = 3999
)

var numerals = [...]struct {
	text  string
	value int
}{
	{"M", 1000}, {"CM", 900}, {"D", 500}, {"CD", 400}, {"C", 100}, {"XC", 90}, {"L", 50}, {"XL", 40},
	{"X", 10}, {"IX", 9}, {"V", 5}, {"IV", 4}, {"I", 1},
}

// AppendRoman writes a whole number in Roman numerals, or as overflow marks if it has none.
func AppendRoman(dst []byte, number float64) []byte {
	if !(number >= 1 && number <= maxRoman) {
		return append(dst, strings.Repeat("#", romanWidth)...)
	}
	n := int(number)
	for _, numeral := range &numerals {
		for ; n >= numeral.value; n -= numeral.value {
			dst = append(dst, numeral.text...)
		}
	}
	return dst
}

// cutRoman removes a numeral, in either case, from the start of text.
func cutRoman(text string) (value int, rest string) {
	text = strings.TrimLeft(text, " \t\n\v\f\r")
	length := min(len(text)-len(strings.TrimLeft(text, "MDCLXVImdclxvi")), romanWidth)
	written := strings.ToUpper(text[:length])
	unread := written
	for _, numeral := range &numerals {
		for ; strings.HasPrefix(unread, numeral.text); unread = unread[len(numeral.text):] {
			value += numeral.value
		}
	}
	if string(AppendRoman(make([]byte, 0, romanWidth), float64(value))) != written {
		panic(fault.Newf(fault.InvalidText, "invalid Roman numeral"))
	}
	return value, text[length:]
}
