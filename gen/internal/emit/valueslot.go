package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// valueSlot is the fields in which a group keeps one value that can be replaced. It starts as NULL.
type valueSlot struct {
	typ          sqltype.Type
	name, filled string
}

func (a *aggStates) newSlot(hint string, typ sqltype.Type) *valueSlot {
	fieldType := typ.GoType()
	if isString(typ) {
		fieldType = blobType
	} else if typ.Class() == sqltype.NumericClass {
		fieldType = "accum.Numeric"
	}
	name := a.addField(hint, fieldType)
	return &valueSlot{typ, name, a.addField(name+" set", "bool")}
}

func (slot *valueSlot) get(group gocode.Expr) value {
	v := value{typ: slot.typ, code: group.Dot(slot.name), null: gocode.Not(group.Dot(slot.filled))}
	if isString(slot.typ) || slot.typ.Class() == sqltype.NumericClass {
		v.code = v.code.Method("Get")
	}
	return v
}

// set stores a value that is safe to read even when NULL.
func (slot *valueSlot) set(u *groupUpdate, v value) {
	switch target := u.group.Dot(slot.name); {
	case isString(slot.typ):
		u.b.Do(u.growing().Method("Set", target.Address(), v.code))
	case slot.typ.Class() == sqltype.NumericClass:
		u.b.Do(target.Method("Set", u.growing(), v.general().code))
	default:
		u.b.Set(target, v.code)
	}
	u.b.Set(u.group.Dot(slot.filled), gocode.Not(v.null))
}
