package builtin

import (
	"cmp"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/regex"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func (r preparedRow) source() sqltype.Type {
	t, _ := sqltype.Builtin(cmp.Or(r.from, "text"))
	return t
}

// Unprepared returns the type that a Prepared one is compiled from, and any other as it is.
func Unprepared(t sqltype.Type) sqltype.Type {
	if t.Kind != sqltype.Prepared {
		return t
	}
	return parsed().prepared[t.Def].source()
}

// CheckPrepared returns the error that compiling a literal into t would raise.
func CheckPrepared(t sqltype.Type, literal string) error {
	if check := parsed().prepared[t.Def].check; check != nil {
		if err := raisedBy(check, literal); err != nil {
			return err
		}
	}
	return nil
}

func raisedBy(check func(string), literal string) (err *pg.Error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *pg.Error:
			err = r
		default:
			panic(r)
		}
	}()
	check(literal)
	return nil
}

func checkNumberFormat(literal string) { numeric.CompileFormat(literal) }
func checkDateFormat(literal string)   { datetime.PrepareFormat(literal) }
func checkDateLayout(literal string)   { datetime.PrepareLayout(literal) }

// checkRegex runs the pattern, which is translated on first use.
func checkRegex(literal string) {
	regex.Like(text.NewCollator(new(eval.Env), "C"), "", regex.Compile(literal))
}

// checkFlaggedRegex lets a mistake pass, since the flags may choose another syntax.
func checkFlaggedRegex(literal string) {
	const featureNotSupported = "0A000"
	if err := raisedBy(checkRegex, literal); err != nil && err.Code == featureNotSupported {
		panic(err)
	}
}
