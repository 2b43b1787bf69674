package syscat

import (
	"strconv"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// The catalogs of the objects that a value such as a regproc can stand for.
var (
	pgProcArguments = definition{oid: 1255, columns: `oid oid, proname name, pronamespace oid, _proowner oid, _prolang oid,
		_procost float4, _prorows float4, _provariadic oid, _prosupport oid, _prokind char, _prosecdef bool, _proleakproof bool,
		_proisstrict bool, _proretset bool, _provolatile char, _proparallel char, _pronargs int2, _pronargdefaults int2,
		_prorettype oid, proargtypes array`}
	pgOperands = definition{oid: 2617, columns: `oid oid, oprname name, oprnamespace oid, _oprowner oid, _oprkind char,
		_oprcanmerge bool, _oprcanhash bool, oprleft oid, oprright oid`}
	pgTSConfig  = definition{oid: 3602, columns: `oid oid, cfgname name, cfgnamespace oid`}
	pgTSDict    = definition{oid: 3600, columns: `oid oid, dictname name, dictnamespace oid`}
	pgRoleNames = definition{oid: 1260, columns: `oid oid, rolname name`}
)

// objects is eval.Objects. It reads the names for each type when a value first needs them.
type objects struct {
	catalog *Catalog
	mutex   sync.Mutex
	names   map[string]map[uint32]string
}

func (o *objects) MajorVersion() int { return o.catalog.Control.Major }

func (o *objects) ObjectName(typeName string, oid uint32) string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.names[typeName] == nil {
		o.names[typeName] = o.catalog.objectNames(typeName)
	}
	if name, found := o.names[typeName][oid]; found {
		return name
	}
	if oid == 0 && typeName != "aclitem" && !strings.HasPrefix(typeName, "regoper") {
		return "-"
	}
	return strconv.FormatUint(uint64(oid), 10)
}

func (c *Catalog) objectNames(typeName string) map[uint32]string {
	names := map[uint32]string{}
	qualified := func(d definition, prefix string) {
		for oid, name := range c.names(d, prefix+"name", prefix+"namespace") {
			names[oid] = visibleName(name)
		}
	}
	switch typeName {
	case "regclass":
		qualified(pgClass, "rel")
	case "regcollation":
		qualified(pgCollation, "coll")
	case "regconfig":
		qualified(pgTSConfig, "cfg")
	case "regdictionary":
		qualified(pgTSDict, "dict")
	case "regnamespace":
		c.each(pgNamespace, func(r *row) { names[r.oid("oid")] = sqltext.Identifier(r.text("nspname")) })
	case "regrole":
		c.eachIn(c.sharedMap.locate(pgRoleNames.oid), pgRoleNames, func(r *row) { names[r.oid("oid")] = sqltext.Identifier(r.text("rolname")) })
	case "aclitem":
		c.eachIn(c.sharedMap.locate(pgRoleNames.oid), pgRoleNames, func(r *row) { names[r.oid("oid")] = r.text("rolname") })
	case "regtype":
		for oid := range c.types {
			names[oid] = c.typeName(oid)
		}
	case "regproc":
		return overloadedNames(c.names(pgProcArguments, "proname", "pronamespace"), sqltext.Identifier)
	case "regoper":
		return overloadedNames(c.names(pgOperands, "oprname", "oprnamespace"), strings.Clone)
	case "regprocedure":
		c.each(pgProcArguments, func(r *row) {
			names[r.oid("oid")] = visibleName(c.qualify(r.oid("pronamespace"), r.text("proname"))) + c.typeNames(vector[uint32](r, "proargtypes")...)
		})
	case "regoperator":
		c.each(pgOperands, func(r *row) {
			name := c.qualify(r.oid("oprnamespace"), r.text("oprname"))
			names[r.oid("oid")] = prefixOf(name, isOnPath(name)) + name.Name + c.typeNames(r.oid("oprleft"), r.oid("oprright"))
		})
	}
	return names
}

// isOnPath reports whether the default search path finds a name.
func isOnPath(name sqltext.Name) bool {
	return name.Schema == sqltext.Catalog || name.Schema == "public"
}

func prefixOf(name sqltext.Name, found bool) string {
	if found {
		return ""
	}
	return sqltext.Identifier(name.Schema) + "."
}

func visibleName(name sqltext.Name) string {
	return prefixOf(name, isOnPath(name)) + sqltext.Identifier(name.Name)
}

// overloadedNames qualifies each name that alone would not say which object it is.
func overloadedNames(all map[uint32]sqltext.Name, spell func(string) string) map[uint32]string {
	names, uses := map[uint32]string{}, map[string]int{}
	for _, name := range all {
		if isOnPath(name) {
			uses[name.Name]++
		}
	}
	for oid, name := range all {
		names[oid] = prefixOf(name, isOnPath(name) && uses[name.Name] == 1) + spell(name.Name)
	}
	return names
}

func (c *Catalog) typeName(oid uint32) string {
	stored, suffix := c.types[oid], ""
	if stored == nil {
		return "NONE"
	}
	if element := c.types[stored.Element]; element != nil && element.Array == oid {
		stored, suffix = element, "[]"
	}
	if t, found := sqltype.Builtin(stored.Name.Name); found && stored.Name.Schema == sqltext.Catalog {
		return t.String() + suffix
	}
	return visibleName(stored.Name) + suffix
}

func (c *Catalog) typeNames(oids ...uint32) string {
	names := make([]string, len(oids))
	for i, oid := range oids {
		names[i] = c.typeName(oid)
	}
	return "(" + strings.Join(names, ",") + ")"
}
