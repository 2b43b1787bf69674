package check

import (
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file has what some types lack: equality, order, or input.

const equality = "an equality operator"

// requireOrder checks that a type has what a clause needs: equality, or else order too.
func requireOrder(pos diag.Pos, need string, t sqltype.Type) {
	if t.Kind == sqltype.Row {
		requireOrderedFields(pos, need, t)
	}
	switch element := t.Element(); {
	case !element.Has(sqltype.NoEquality) && (need == equality || !element.Has(sqltype.NoOrder)):
	case t.Kind == sqltype.JSON:
		panic(fail(pos, "could not identify %s for type %s", need, t))
	default:
		panic(fail(pos, "could not identify %s for type %s, or it is not supported", need, t))
	}
}

// requireInput refuses to make values of a type from text, unless its codec would check that as the server does.
func requireInput(pos diag.Pos, t sqltype.Type) {
	if t.AnyPartHas(sqltype.NoInput) {
		panic(refuse(pos, "input of type %s", t))
	}
}
