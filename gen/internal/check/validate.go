package check

import (
	"runtime"
	"time"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/v1/datum"
	_ "github.com/pgspecialize/specialize/runtime/v1/datum/rare" // a query may have a literal of any type
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// validate returns the error that reading a literal would raise at run time.
// The value is thrown away, since it may depend on the time zone and the clock.
func validate(t sqltype.Type, literal string) (err error) {
	defer func() {
		r := recover()
		_, isBug := r.(runtime.Error)
		err, _ = r.(error)
		if isBug || err == nil && r != nil {
			panic(r)
		}
	}()
	datum.Codec(t).Parse(&eval.Env{Settings: eval.Settings{Now: time.Now()}}, literal, t.Modifier)
	return nil
}
