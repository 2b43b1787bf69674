package plan

import (
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A position places a number or a moment on a line, closely enough for an estimate. Time is counted in days.

const (
	daysInMonth       = 365.25 / 12
	microsecondsInDay = 24 * 60 * 60 * 1e6
)

// positionOf returns the position of a value's text, or NaN if it has none.
func positionOf(t sqltype.Type, text string) float64 {
	if statistics.IsNumber(t) {
		if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
			return number
		}
	} else if strings.ContainsAny(text, "0123456789") { // unlike "today"
		return unlessRaised(math.NaN(), func() float64 { return daysOf(t, text) })
	}
	return math.NaN()
}

func daysOf(t sqltype.Type, text string) float64 {
	switch env := new(eval.Env); {
	case t.Is(sqltype.Date):
		return float64(datetime.DateType.Parse(env, text, t.Modifier))
	case t.Is(sqltype.Timestamp, sqltype.TimestampTZ):
		return float64(datetime.TimestampType.Parse(env, text, t.Modifier)) / microsecondsInDay
	case t.Is(sqltype.Interval):
		span := datetime.IntervalType.Parse(env, text, t.Modifier)
		return float64(span.Months)*daysInMonth + float64(span.Days) + float64(span.Microseconds)/microsecondsInDay
	}
	return math.NaN()
}

// unlessRaised calls a function of the runtime on text that it may refuse.
func unlessRaised[T any](otherwise T, call func() T) (result T) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case runtime.Error:
			panic(raised)
		default:
			result = otherwise
		}
	}()
	return call()
}

// position folds the arithmetic of literals. It is NaN for anything else.
func position(e *ir.Expr, depth int) float64 {
	switch {
	case e.Op == ir.Const:
		return positionOf(e.Type, e.Text)
	case depth == 0:
	case e.Op == ir.Fit || e.Op == ir.Call && e.Func.IsCast:
		return position(e.Args[0], depth-1)
	case e.Op == ir.Call && e.Func.Name == "ceiling_date":
		return math.Ceil(position(e.Args[0], depth-1))
	case e.Op == ir.Call && len(e.Args) == 1 && e.Func.Name == "-":
		return -position(e.Args[0], depth-1)
	case e.Op == ir.Call && len(e.Args) == 2:
		switch x, y := position(e.Args[0], depth-1), position(e.Args[1], depth-1); e.Func.Name {
		case "+":
			return x + y
		case "-":
			return x - y
		case "*":
			return x * y
		case "/":
			return x / y
		}
	}
	return math.NaN()
}
