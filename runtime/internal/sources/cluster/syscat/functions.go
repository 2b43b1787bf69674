package syscat

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

var (
	pgProcInFull = definition{oid: pgProc.oid, toasts: true, columns: `oid oid, proname name, pronamespace oid, _proowner oid,
		prolang oid, _procost float4, _prorows float4, _provariadic oid, _prosupport oid, prokind char, prosecdef bool,
		_proleakproof bool, proisstrict bool, proretset bool, _provolatile char, _proparallel char, _pronargs int2,
		_pronargdefaults int2, prorettype oid, proargtypes array, proallargtypes array, proargmodes array, proargnames array,
		proargdefaults text, _protrftypes array, prosrc text, _probin text, prosqlbody text, proconfig array`}

	pgOperatorInFull = definition{oid: pgOperator.oid, columns: `oid oid, oprname name, oprnamespace oid, _oprowner oid,
		_oprkind char, _oprcanmerge bool, _oprcanhash bool, oprleft oid, oprright oid, _oprresult oid, _oprcom oid,
		_oprnegate oid, oprcode oid`}

	pgLanguage = definition{oid: 2612, columns: `oid oid, lanname name`}

	pgDepend = definition{oid: 2608, columns: `classid oid, objid oid, _objsubid int4, _refclassid oid, _refobjid oid,
		_refobjsubid int4, deptype char`}
)

// Function is a user's function as pg_proc has it.
type Function struct {
	schema.Function // with a node tree for its Body, and no Arguments, Result or Operators

	Types        []uint32 // of all its parameters
	Modes        string   // a letter for each, unless they are all IN
	Names        []string // likewise, unless none has one
	Defaults     string   // a list of node trees, for the last inputs
	ResultType   uint32
	ReturnsSet   bool
	OwnOperators []Operator

	language uint32
}

// Operator is a user's operator, with the OIDs of its operands' types.
type Operator struct {
	Name        sqltext.Name
	Left, Right uint32
}

// UserFunctions returns the functions that a query could call, other than those that belong to an extension or a type.
func (c *Catalog) UserFunctions() map[uint32]*Function {
	const sqlLanguage, trigger, eventTrigger = 14, 2279, 3838
	functions := map[uint32]*Function{}
	if _, err := c.Blocks.Table(c.locatorOf(pgProcInFull)); errors.Is(err, fs.ErrNotExist) { // in a copy cut down to its tables, any call of one is refused
		return functions
	}
	c.each(pgProcInFull, func(r *row) {
		oid, result := r.oid("oid"), r.oid("prorettype")
		if oid < FirstUserOID || r.char("prokind") == 'p' || result == trigger || result == eventTrigger {
			return
		}
		f := &Function{
			Types: vector[uint32](r, "proallargtypes"), Modes: strings.Clone(r.elements("proargmodes")), Names: r.decodedTexts("proargnames"),
			Defaults: r.text("proargdefaults"), ResultType: result, ReturnsSet: r.flag("proretset"), language: r.oid("prolang"),
		}
		if len(f.Types) == 0 {
			f.Types = vector[uint32](r, "proargtypes")
		}
		f.Name, f.Aggregate = c.qualify(r.oid("pronamespace"), r.text("proname")), r.char("prokind") == 'a'
		if f.language == sqlLanguage {
			f.Strict, f.SecurityDefiner, f.Settings = r.flag("proisstrict"), r.flag("prosecdef"), r.decodedTexts("proconfig")
			f.Source, f.Body = r.text("prosrc"), r.text("prosqlbody")
		}
		functions[oid] = f
	})
	if len(functions) == 0 {
		return nil
	}
	c.each(pgDepend, func(r *row) {
		if kind := r.char("deptype"); r.oid("classid") == pgProc.oid && (kind == 'e' || kind == 'i') {
			delete(functions, r.oid("objid"))
		}
	})
	languages := c.names(pgLanguage, "lanname", "")
	for _, f := range functions {
		f.Language = languages[f.language].Name
	}
	c.each(pgOperatorInFull, func(r *row) {
		if f := functions[r.oid("oprcode")]; f != nil {
			f.OwnOperators = append(f.OwnOperators, Operator{c.qualify(r.oid("oprnamespace"), r.text("oprname")), r.oid("oprleft"), r.oid("oprright")})
		}
	})
	return functions
}

func (r *row) decodedTexts(column string) []string {
	texts := r.texts(column)
	for i, text := range texts {
		texts[i] = strings.Clone(r.rows.Env().Decode(text))
	}
	return texts
}
