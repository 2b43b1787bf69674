package catalog

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// UserType is a type that DDL defined.
type UserType struct {
	Type   sqltype.Type // a domain's is its base type
	Domain bool
	Name   Name

	// The rest is for a domain.
	Collation  Collation
	NotNull    bool
	Checks     []Check
	Parent     *UserType // the domain that it is declared over, if any
	OfElements bool      // it is declared over an array of Parent
}

// Check is a constraint of a domain.
type Check struct {
	Name string
	Syntax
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
	if len(name.GetTypmods()) > 0 && !t.Kind.IgnoresModifiers() {
		if isDomain || t.Def != nil {
			return t, fmt.Errorf("type modifier is not allowed for type %q", base)
		}
		args, err := modifierArguments(name.Typmods)
		if err == nil {
			t.Modifier, err = t.Kind.Modifier(args)
		}
		if err != nil {
			return t, err
		}
	}
	switch {
	case len(name.GetArrayBounds()) == 0:
		return t, nil
	case t.Array: // of a domain over an array
		return c.opaqueType(Name{Schema: schema, Name: base}, t.Storage()).ArrayOf(), nil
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
	if table := c.Table(schema, name); table != nil && table.View == nil {
		return c.RowType(table), false
	} else if table != nil {
		return c.opaqueType(Name{Schema: table.Schema, Name: name}, RowStorage), false
	}
	if t, ok := sqltype.Builtin(name); ok && t.Has(sqltype.Extension) {
		return t, false
	}
	if len(name) > 1 && name[0] == '_' && name[1] != '_' {
		if element, _ := c.findType(schema, name[1:]); element.Kind != sqltype.Opaque && !element.Array {
			return element.ArrayOf(), false
		}
	}
	return c.opaqueType(Name{Schema: cmp.Or(schema, "public"), Name: name}, varlena4), false
}

// SystemType returns the type that PostgreSQL itself defines under a name.
func (c *Catalog) SystemType(schema, name string) (sqltype.Type, bool) {
	if schema != "" && schema != sqltext.Catalog {
		return sqltype.Type{}, false
	}
	if kind, ok := serials[name]; ok && schema == "" {
		return sqltype.Of(kind), true
	}
	if storage, ok := sqltype.SteppedOver(name); ok {
		return c.opaqueType(Name{Schema: sqltext.Catalog, Name: name}, storage), true
	}
	t, ok := sqltype.Builtin(name)
	return t, ok && !t.Has(sqltype.Extension)
}

func (c *Catalog) opaqueType(name Name, storage sqltype.Storage) sqltype.Type {
	if c.host != nil {
		return c.host.opaqueType(name, storage)
	}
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

func modifierArguments(nodes []*pgquery.Node) ([]int32, error) {
	args := make([]int32, len(nodes))
	for i, node := range nodes {
		constant := node.GetAConst()
		if integer := constant.GetIval(); integer != nil {
			args[i] = integer.Ival
			continue
		}
		n, err := strconv.ParseInt(strings.TrimSpace(constant.GetSval().GetSval()), 10, 32)
		if err != nil {
			return nil, sqltype.ErrModifier
		}
		args[i] = int32(n)
	}
	return args, nil
}
