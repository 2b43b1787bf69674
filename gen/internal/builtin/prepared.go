package builtin

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/regex"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// CheckPrepared returns the error that compiling a literal into t would raise.
func CheckPrepared(t sqltype.Type, literal string) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *pg.Error:
			err = r
		default:
			panic(r)
		}
	}()
	if check := parsed().prepared[t.Def].check; check != nil {
		check(literal)
	}
	return nil
}

func checkNumberFormat(literal string) { numeric.CompileFormat(literal) }
func checkDateFormat(literal string)   { datetime.PrepareFormat(literal) }
func checkDateLayout(literal string)   { datetime.PrepareLayout(literal) }

// A regular expression is translated on first use, and each use refuses more than the last.

func checkRegex(literal string)       { regex.Like(cLocale(), "", regex.Compile(literal)) }
func checkRegexExtent(literal string) { regex.Substr(cLocale(), "", regex.Compile(literal)) }
func checkRegexGroups(literal string) { regex.Substring(cLocale(), "", regex.Compile(literal)) }

func cLocale() *text.Collator { return text.NewCollator(new(eval.Env), "C") }
