package deparse

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
)

var tableTypes = map[syscat.Kind]string{
	syscat.Table: facts.Table, syscat.PartitionedTable: facts.Table, syscat.View: facts.View,
	syscat.ForeignTable: facts.Foreign, syscat.MaterializedView: facts.Materialized,
}

// Facts returns what the catalogs say of the users' relations.
func Facts(catalog *syscat.Catalog) (*facts.Database, error) {
	d := newDeparser(catalog)
	return fault.Try(func() *facts.Database {
		all := &facts.Database{Name: catalog.Name, Whole: true, CharBytes: facts.CharBytes(catalog.Encoding.String())}
		traits, defaults, required := catalog.Traits(), catalog.Defaults(), map[uint32]bool{}
		for _, domain := range catalog.Domains() {
			required[domain.OID] = domain.NotNull
		}
		for _, class := range catalog.Relations {
			t := traits[class.OID]
			if t == nil || class.Kind == syscat.Sequence {
				continue
			}
			r := facts.Relation{Name: class.Name, Complete: true, Values: facts.Values{
				"table_type": tableTypes[class.Kind], "tableowner": t.Owner, "viewowner": t.Owner, "tablespace": t.Tablespace,
				"hasindexes": strconv.FormatBool(t.HasIndexes), "hasrules": strconv.FormatBool(t.HasRules),
				"hastriggers": strconv.FormatBool(t.HasTriggers), "rowsecurity": strconv.FormatBool(class.Access.Enabled),
				"user_defined_type_schema": t.OfType.Schema, "user_defined_type_name": t.OfType.Name,
			}}
			for i := range class.Attributes {
				if a := &class.Attributes[i]; !a.Dropped {
					v := facts.Values{"column_name": a.Name, "ordinal_position": strconv.Itoa(i + 1), "is_nullable": facts.YesOrNo(!a.NotNull && !required[a.Type])}
					v.SetType(catalog.DeclaredType(a), all.CharBytes)
					v.SetIdentity(map[byte]string{'a': "ALWAYS", 'd': "BY DEFAULT"}[t.Identities[i+1]])
					d.describeColumn(v, a, defaults[syscat.ColumnID{Relation: class.OID, Number: i + 1}])
					r.Columns = append(r.Columns, v)
				}
			}
			all.Relations = append(all.Relations, r)
		}
		return all
	})
}

func (d *deparser) describeColumn(v facts.Values, a *syscat.Attribute, defaultTree string) {
	v["collation_schema"], v["collation_name"] = "", ""
	if collation := d.ownCollation(a.Collation); collation != nil {
		v["collation_schema"], v["collation_name"] = collation.Name.Schema, collation.Name.Name
	}
	v.SetGenerated(a.Generated)
	if defaultTree == "" {
		v["column_default"] = ""
	} else if text, ok := d.write(defaultTree, d.asServerPrints); ok && !a.Generated {
		v["column_default"] = facts.AsSeen(text)
	}
}

// asServerPrints writes the few expressions for which our text is sure to be the server's own.
func (d *deparser) asServerPrints(n *node) string {
	const call, regclass = 0, 2205
	s := &scope{deparser: d}
	n = uncast(n)
	switch {
	case n.Kind() == "SQLVALUEFUNCTION":
		return valueFunction(n)
	case n.Kind() == "FUNCEXPR" && n.Int("funcformat") == call && len(n.List("args")) == 0:
		return d.functions()[n.OID("funcid")].String() + "()"
	case n.Kind() == "FUNCEXPR" && d.functions()[n.OID("funcid")].String() == "nextval":
		if arg := at(n.List("args"), 0); arg.Kind() == "CONST" && arg.OID("consttype") == regclass {
			oid := binary.LittleEndian.Uint32([]byte(arg.Text("constvalue") + "\x00\x00\x00\x00"))
			return "nextval(" + sqltext.Literal(d.catalog.RelationName(oid).String()) + "::regclass)"
		}
	case n.Kind() == "CONST":
		text, t := s.constant(n), d.catalog.Type(n.OID("consttype"), int32(n.Int("consttypmod")))
		if literal, isCast := strings.CutSuffix(text, "::"+t.SQL()); isCast && t.Def == nil && t.Kind != sqltype.Bpchar && t.Kind != sqltype.Bit {
			text = literal + "::" + t.String()
		}
		if !strings.Contains(text, `\`) && t.Kind != sqltype.TimestampTZ && t.Modifier == sqltype.NoModifier && t.Domain == "" {
			return text
		}
	}
	panic(unsupported("this default"))
}
