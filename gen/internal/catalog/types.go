package catalog

import (
	"fmt"

	pgquery "github.com/pganalyze/pg_query_go/v6"

	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/gen/internal/sqltype"
)

// UserType is a type that DDL defined.
type UserType struct {
	Type      sqltype.Type // a domain's is its base type
	Domain    bool
	Collation Collation // of a domain
}

var serials = map[string]sqltype.Kind{
	"smallserial": sqltype.Int2, "serial2": sqltype.Int2,
	"serial": sqltype.Int4, "serial4": sqltype.Int4,
	"bigserial": sqltype.Int8, "serial8": sqltype.Int8,
}

// IsSerial reports whether name is serial or one of its kin.
func IsSerial(name *pgquery.TypeName) bool {
	schema, base := SplitName(sqlparse.Names(name.GetNames()))
	_, ok := serials[base]
	return ok && schema == ""
}

// ResolveType returns the type that name spells. One that is not supported, or
// not known at all, is Opaque. Errors have no position.
func (c *Catalog) ResolveType(name *pgquery.TypeName) (sqltype.Type, error) {
	schema, base := SplitName(sqlparse.Names(name.GetNames()))
	t, isDomain := c.findType(schema, base)
	if len(name.GetTypmods()) > 0 && t.Kind != sqltype.Opaque {
		if isDomain || t.Kind == sqltype.Enum {
			return t, fmt.Errorf("type modifier is not allowed for type %q", base)
		}
		var err error
		if t.Modifier, err = modifier(t.Kind, name.Typmods); err != nil {
			return t, err
		}
	}
	switch {
	case len(name.GetArrayBounds()) == 0:
		return t, nil
	case t.Array: // of a domain over an array
		return c.opaqueType(Name{schema, base}, t.Storage()).ArrayOf(), nil
	}
	return t.ArrayOf(), nil
}

// Domain returns the domain that name spells, or spells an array of, or nil.
func (c *Catalog) Domain(name *pgquery.TypeName) *UserType {
	schema, base := SplitName(sqlparse.Names(name.GetNames()))
	if _, isDomain := c.findType(schema, base); !isDomain {
		return nil
	}
	full, _ := c.Types.Find(schema, base)
	return c.Types[full]
}

func (c *Catalog) findType(schema, name string) (t sqltype.Type, isDomain bool) {
	if t, ok := c.SystemType(schema, name); ok {
		return t, false
	}
	if full, ok := c.Types.Find(schema, name); ok {
		return c.Types[full].Type, c.Types[full].Domain
	}
	if table := c.Table(schema, name); table != nil {
		return c.opaqueType(Name{table.Schema, name}, RowStorage), false
	}
	if len(name) > 1 && name[0] == '_' && name[1] != '_' {
		if element, _ := c.findType(schema, name[1:]); element.Kind != sqltype.Opaque && !element.Array {
			return element.ArrayOf(), false
		}
	}
	return c.opaqueType(Name{schema, name}, varlena4), false
}

// SystemType returns the type that PostgreSQL itself defines under a name.
func (c *Catalog) SystemType(schema, name string) (sqltype.Type, bool) {
	if schema != "" && schema != systemSchema {
		return sqltype.Type{}, false
	}
	if kind, ok := serials[name]; ok && schema == "" {
		return sqltype.Of(kind), true
	}
	if storage, ok := unsupportedStorage(name); ok {
		return c.opaqueType(Name{systemSchema, name}, storage), true
	}
	return sqltype.Builtin(name)
}

func (c *Catalog) opaqueType(name Name, storage sqltype.Storage) sqltype.Type {
	if c.opaque[name] == nil || c.opaque[name].Storage != storage {
		c.opaque[name] = &sqltype.Def{Schema: name.Schema, Name: name.Name, Storage: storage}
	}
	return sqltype.Type{Kind: sqltype.Opaque, Modifier: sqltype.NoModifier, Def: c.opaque[name]}
}

var (
	varlena4 = sqltype.Storage{Length: sqltype.Varlena, Align: 4}
	// RowStorage is that of composite types.
	RowStorage = sqltype.Storage{Length: sqltype.Varlena, Align: 8}
)

// unsupportedStorage knows the built-in types that queries cannot use.
func unsupportedStorage(name string) (sqltype.Storage, bool) {
	switch name {
	case "char":
		return sqltype.Storage{Length: 1, Align: 1}, true
	case "xid", "cid", "regproc", "regprocedure", "regoper", "regoperator", "regclass", "regcollation",
		"regtype", "regrole", "regnamespace", "regconfig", "regdictionary":
		return sqltype.Storage{Length: 4, Align: 4}, true
	case "tid":
		return sqltype.Storage{Length: 6, Align: 2}, true
	case "macaddr":
		return sqltype.Storage{Length: 6, Align: 4}, true
	case "macaddr8":
		return sqltype.Storage{Length: 8, Align: 4}, true
	case "xid8", "pg_lsn":
		return sqltype.Storage{Length: 8, Align: 8}, true
	case "point", "aclitem":
		return sqltype.Storage{Length: 16, Align: 8}, true
	case "line", "circle":
		return sqltype.Storage{Length: 24, Align: 8}, true
	case "lseg", "box":
		return sqltype.Storage{Length: 32, Align: 8}, true
	case "path", "polygon", "txid_snapshot", "pg_snapshot", "tsrange", "tstzrange", "int8range",
		"tsmultirange", "tstzmultirange", "int8multirange":
		return sqltype.Storage{Length: sqltype.Varlena, Align: 8}, true
	case "xml", "bit", "varbit", "refcursor", "tsvector", "tsquery", "jsonpath", "int2vector", "oidvector",
		"int4range", "numrange", "daterange", "int4multirange", "nummultirange", "datemultirange":
		return varlena4, true
	}
	return sqltype.Storage{}, false
}
