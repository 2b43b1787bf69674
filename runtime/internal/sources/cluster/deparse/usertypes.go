package deparse

import (
	"slices"
	"strconv"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// addTypes adds the composite types, ranges and domains.
func (d *deparser) addTypes() {
	for _, class := range d.catalog.Composites() {
		d.result.Composites = append(d.result.Composites, schema.Composite{Name: class.Name, Columns: d.columns(class)})
	}
	for _, stored := range d.catalog.Ranges {
		r := schema.Range{
			Type: d.catalog.Type(stored.OID, codec.NoModifier).Type, Collation: d.ownCollation(stored.Collation),
			Class: d.catalog.RangeClass(stored),
		}
		if stored.Canonical != 0 {
			r.Canonical = new(d.functions()[stored.Canonical])
		}
		d.result.Ranges = append(d.result.Ranges, r)
	}
	var checks map[uint32][]schema.Check
	for _, stored := range d.catalog.Domains() {
		if checks == nil {
			checks = d.catalog.DomainChecks()
		}
		domain := stored.Domain
		for _, check := range checks[stored.OID] {
			check.Expression, _ = d.write(check.Expression, (&scope{deparser: d}).expr)
			domain.Checks = append(domain.Checks, check)
		}
		domain.Collation = d.ownCollation(stored.Collation)
		d.result.Domains = append(d.result.Domains, domain)
	}
}

func (d *deparser) ownCollation(oid uint32) *schema.Collation {
	if isDefaultCollation(oid) {
		return nil
	}
	return d.collation(oid)
}

const anonymousRecord = 2249

func (s *scope) row(n *node) string {
	oid := n.OID("row_typeid")
	if oid == anonymousRecord {
		for i, name := range n.List("colnames") {
			if name.Value() != "f"+strconv.Itoa(i+1) {
				panic(unsupported("a row with named fields"))
			}
		}
		return "ROW" + s.args(n)
	}
	class := s.catalog.RowClass(oid)
	if class == nil {
		panic(unsupported("a row of a system catalog"))
	}
	var fields []string
	args := n.List("args")
	for i := range class.Attributes {
		switch {
		case class.Attributes[i].Dropped:
		case i < len(args):
			fields = append(fields, s.expr(args[i]))
		default: // it was added to the type since
			fields = append(fields, "NULL")
		}
	}
	return "ROW" + parenthesized(fields) + "::" + class.Name.String()
}

func (s *scope) fieldSelect(n *node) string {
	row := n.Get("arg")
	return "(" + s.expr(row) + ")." + sqltext.Identifier(s.fieldName(row, n.Int("fieldnum")))
}

// typeFields are where the kinds of node that can give a row have their type.
var typeFields = []string{"vartype", "consttype", "funcresulttype", "opresulttype", "resulttype", "row_typeid", "refrestype",
	"casetype", "coalescetype", "minmaxtype", "aggtype", "wintype", "typeId", "paramtype"}

// fieldName names a field of the row that an expression gives.
func (s *scope) fieldName(row *node, number int) string {
	for _, field := range typeFields {
		if class := s.catalog.RowClass(s.catalog.BaseType(row.OID(field))); class != nil {
			return class.Attribute(number).Name
		}
	}
	switch row.Kind() {
	case "ROW", "ROWEXPR":
		return at(row.List("colnames"), number-1).Value()
	case "SUBLINK":
		inner := s.enter(row.Get("subselect"))
		return inner.fieldName(at(inner.targets, 0).Get("expr"), number)
	case "VAR":
		switch owner, e := s.entryOf(row); {
		case row.Int("varattno") == 0:
			return at(e.columns, number-1)
		case e.Int("rtekind") == subqueryEntry:
			inner := owner.enter(e.Get("subquery"))
			return inner.fieldName(at(inner.targets, row.Int("varattno")-1).Get("expr"), number)
		}
	}
	panic(unsupported("a field of this kind of anonymous row"))
}

// wholeRow writes the row of a member of the range table. COALESCE keeps its star from being expanded.
func (s *scope) wholeRow(e entry) string {
	if e.alias == "" || e.Int("rtekind") == joinEntry {
		panic(unsupported("a reference to this kind of whole row"))
	}
	if e.Int("rtekind") != relationEntry && !slices.Equal(e.columns, each(e.Get("eref").List("colnames"), (*node).Value)) {
		panic(unsupported("a whole row whose columns share a name"))
	}
	return "COALESCE(" + sqltext.Identifier(e.alias) + ".*)"
}
