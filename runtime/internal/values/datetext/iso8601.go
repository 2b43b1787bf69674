package datetext

import (
	"math"
	"strconv"
	"strings"
)

// isoPart describes the date or the time of an ISO 8601 interval.
type isoPart struct {
	designators string
	designated  []Unit
	// The alternative format has up to three numbers, with a separator or run together to a width.
	positional [3]Unit
	separator  byte
	width      int
	fraction   Unit // of numbers that run together
}

var (
	isoDate = isoPart{"YMWD", []Unit{Year, Month, Week, Day}, [...]Unit{Year, Month, Day}, '-', len("yyyymmdd"), Day}
	isoTime = isoPart{"HMS", []Unit{Hour, Minute, Second}, [...]Unit{Hour, Minute, Second}, ':', len("hhmmss"), Microsecond}
)

// iso8601 reads what follows the P of P1Y2M3DT4H5M6S, P0001-02-03T04:05:06 or P00010203T040506.
func (r *spanReader) iso8601(text string) error {
	if text == "" {
		return ErrSyntax
	}
	part := &isoDate
	for piece := range strings.SplitSeq(text, "T") {
		if err := r.isoPart(piece, part); err != nil {
			return err
		}
		part = &isoTime
	}
	return nil
}

func (r *spanReader) isoPart(text string, part *isoPart) error {
	for first := true; text != ""; first = false {
		whole, fraction, rest, err := cutISONumber(text)
		unsigned := strings.TrimPrefix(text, "-")
		switch which := strings.IndexByte(part.designators, at(rest, 0)); {
		case err != nil:
			return err
		case which >= 0:
			r.add(whole, fraction, part.designated[which])
			text = rest[1:]
		case !first:
			return ErrSyntax
		case rest == "" && skip(unsigned, 0, digits, "") == part.width:
			r.add(whole/10000, 0, part.positional[0])
			r.add(whole/100%100, 0, part.positional[1])
			r.add(whole%100, 0, part.positional[2])
			r.add(0, fraction, part.fraction)
			return nil
		default:
			return r.isoPositions(text, part)
		}
	}
	return nil
}

func (r *spanReader) isoPositions(text string, part *isoPart) error {
	for _, unit := range part.positional {
		whole, fraction, rest, err := cutISONumber(text)
		if err != nil {
			return err
		}
		r.add(whole, fraction, unit)
		if rest == "" {
			return nil
		}
		if rest[0] != part.separator {
			break
		}
		text = rest[1:]
	}
	return ErrSyntax
}

func cutISONumber(text string) (whole int64, fraction float64, rest string, err error) {
	const largest = 1e15
	end := skip(text, len(text)-len(strings.TrimPrefix(text, "-")), digits, ".")
	if at(text, end)|0x20 == 'e' {
		_, unsigned := cutSign(text[end+1:])
		end = skip(text, len(text)-len(unsigned), digits, "")
	}
	value, err := strconv.ParseFloat(text[:end], 64)
	if err != nil {
		return 0, 0, "", ErrSyntax
	}
	if math.Abs(value) > largest {
		return 0, 0, "", ErrRange
	}
	integer, fraction := math.Modf(value)
	return int64(integer), fraction, text[end:], nil
}
