package emit

import (
	"cmp"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// slot is one SQL value in a generated struct.
type slot struct {
	expr       *ir.Expr // nil for a value that only the struct's owner reads
	typ        sqltype.Type
	nullable   bool
	name, null string // of its fields; name starts as a hint
}

// slotsFor returns a slot for each different expression.
func (q *query) slotsFor(exprs []*ir.Expr) []*slot {
	var slots []*slot
	seen := map[string]bool{}
	for _, e := range exprs {
		if !seen[q.key(e)] {
			seen[q.key(e)] = true
			slots = append(slots, &slot{expr: e, typ: e.Type, nullable: q.plan.Nullable(e), name: nameOf(e)})
		}
	}
	return slots
}

func exprsOf(slots []*slot) []*ir.Expr {
	exprs := make([]*ir.Expr, len(slots))
	for i, slot := range slots {
		exprs[i] = slot.expr
	}
	return exprs
}

// addSlots adds their fields, widest first so that little is padding.
func addSlots(to *gocode.Struct, slots []*slot, typeOf func(sqltype.Type) gocode.Expr) {
	for _, slot := range slices.SortedStableFunc(slices.Values(slots), func(a, b *slot) int {
		return cmp.Compare(fieldAlignment(b.typ), fieldAlignment(a.typ))
	}) {
		slot.name = to.Add(field(gocode.Unexported(slot.name), typeOf(slot.typ)))
	}
	for _, slot := range slots {
		if slot.nullable {
			slot.null = to.Add(field(slot.name+"Null", gocode.Name("bool")))
		}
	}
}

func fieldAlignment(t sqltype.Type) int {
	if t.Class() == sqltype.NumericClass {
		return 8
	}
	return t.Storage().Align
}

// in returns the slot's value in a struct that holds it as it is.
func (slot *slot) in(owner gocode.Expr) value {
	v := notNull(slot.typ, owner.Dot(slot.name))
	if slot.nullable {
		v.null = owner.Dot(slot.null)
	}
	return v
}

const fieldsOnALine = 3

// outline emits consume once, as a method that takes the row in a struct, and
// returns the way to call it. It is for code that would otherwise be repeated.
func (q *query) outline(verb, step, doc string, slots []*slot, consume func(*scope)) func(*scope) {
	method := q.member(verb + " " + step)
	name := q.typeName(verb + " " + step + " row")
	row := q.file.Struct(name+" is the argument of "+method+".", name)
	addSlots(row, slots, goType)
	q.workerMethod(method+" "+doc, method, takes(field("row", row.Type.Pointer())), func(s *scope) {
		for _, slot := range slots {
			s.remember(slot.expr, slot.in(gocode.Name("row")))
		}
		consume(s)
	})
	return func(s *scope) {
		var fields []gocode.Field
		for i, v := range s.values(exprsOf(slots)) {
			v = v.general()
			if !v.null.Is(gocode.False) && !v.null.Is(gocode.True) {
				v = s.bind(slots[i].name, v)
			}
			if !v.null.Is(gocode.True) {
				fields = append(fields, field(slots[i].name, v.code))
			}
			if slots[i].nullable && !v.null.Is(gocode.False) {
				fields = append(fields, field(slots[i].null, v.null))
			}
		}
		literal := row.Type.Literal
		if len(fields) > fieldsOnALine {
			literal = row.Type.TallLiteral
		}
		s.b.Do(self.Method(method, literal(fields...).Address()))
	}
}

// record is a struct without pointers that an operator keeps, spills or sends.
// Its layout is worked out once, for its writer and its readers.
type record struct {
	*gocode.Struct
	slots []*slot
}

func isVariable(slot *slot) bool {
	return isString(slot.typ) || slot.typ.Class() == sqltype.NumericClass
}

func recordType(t sqltype.Type) gocode.Expr {
	switch {
	case isString(t):
		return gocode.Runtime("engine.Text")
	case t.Class() == sqltype.NumericClass:
		return gocode.Runtime("engine.Numeric")
	}
	return goType(t)
}

func (q *query) declareRecord(hint, doc string, slots []*slot, leading ...gocode.Field) *record {
	name := q.typeName(hint)
	r := &record{q.file.Struct(name+" "+doc, name), slots}
	if slices.ContainsFunc(slots, isVariable) {
		r.Add(field("header", gocode.Runtime("engine.Header")))
	}
	for _, f := range leading {
		r.Add(f)
	}
	addSlots(r.Struct, slots, recordType)
	return r
}

func (r *record) param(name string) gocode.Field { return field(name, r.Type.Pointer()) }

// read returns a slot's value in the record at a pointer.
func (slot *slot) read(at gocode.Expr) value {
	v := slot.in(at)
	if isVariable(slot) {
		v.code = v.code.Method("Get")
	}
	return v
}

// provide makes the values of the record at a pointer the current row's.
func (r *record) provide(s *scope, at gocode.Expr) {
	for _, slot := range r.slots {
		if slot.expr != nil {
			s.remember(slot.expr, slot.read(at))
		}
	}
}

// write emits a new record. allocator is an operator's method that takes args
// and then a size, and returns that much room.
func (r *record) write(s *scope, values []value, allocator gocode.Expr, args ...gocode.Expr) gocode.Expr {
	extra, tails := r.measure(s, values)
	size := gocode.Runtime("engine.SizeOf").Index(r.Type).Call(extra)
	at := s.b.Define("added", gocode.Runtime("engine.New").Index(r.Type).Call(allocator.Call(append(args, size)...)))
	if slices.ContainsFunc(r.slots, isVariable) {
		s.b.Do(call("engine.Begin", at))
	}
	s.each(len(r.slots), func(s *scope, i int) {
		slot := r.slots[i]
		v, target := values[i], at.Dot(slot.name)
		switch {
		case v.scaled != nil:
			s.b.Do(target.Method("SetScaled", v.code, gocode.Int(v.scaled.Scale)))
		case slot.typ.Class() == sqltype.NumericClass:
			s.b.Do(at.Dot("header").Method("PutNumeric", target.Address(), v.code, tails[i]))
		case isString(slot.typ):
			s.b.Do(at.Dot("header").Method("Put", target.Address(), v.code))
		default:
			s.b.Set(target, v.code)
		}
		if slot.nullable && !v.null.Is(gocode.False) {
			s.b.Set(at.Dot(slot.null), v.null)
		}
	})
	return at
}

// measure binds a record's values, and returns the bytes that follow its struct: their count, and each field's.
func (r *record) measure(s *scope, values []value) (extra gocode.Expr, tails []gocode.Expr) {
	tails = make([]gocode.Expr, len(values))
	wide := isWide(len(values))
	var sizes []gocode.Expr
	for i, slot := range r.slots {
		if isVariable(slot) || !values[i].null.Is(gocode.False) {
			values[i] = s.bind(slot.name, values[i])
		}
		tails[i] = values[i].code
		if !isVariable(slot) || values[i].scaled != nil {
			continue
		}
		if slot.typ.Class() == sqltype.NumericClass {
			tails[i] = call("engine.WideForm", s.env, values[i].code)
			if !wide {
				tails[i] = s.b.Define(slot.name+" wide", tails[i])
			}
		}
		sizes = append(sizes, call("len", tails[i]))
	}
	switch {
	case sizes == nil:
		return gocode.Int(0), tails
	case wide:
		extra = s.b.Var("extra", gocode.Name("int"))
		s.b.Each(len(sizes), func(b *gocode.Block, i int) { b.Update(extra, "+=", sizes[i]) })
		return extra, tails
	}
	extra = sizes[0]
	for _, size := range sizes[1:] {
		extra = extra.Op("+", size)
	}
	return extra, tails
}

// consumer emits consume as a method that takes one record, and returns its name.
func (q *query) consumer(r *record, hint, doc string, consume func(*scope)) string {
	method := q.member(hint)
	q.workerMethod(method+" "+doc, method, takes(r.param("rec")), func(s *scope) {
		r.provide(s, gocode.Name("rec"))
		consume(s)
	})
	return method
}
