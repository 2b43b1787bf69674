package ddl

import (
	"slices"
	"strconv"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
)

func (b *builder) createDomain(s *pgquery.CreateDomainStmt) error {
	domain, base, err := b.resolveType(s.TypeName, s.CollClause)
	if err != nil {
		return err
	}
	domain.Domain, b.bases[&domain] = true, base
	if base != nil && base.Domain {
		domain.Parent, domain.OfElements = base, len(s.TypeName.ArrayBounds) > 0
	}
	if err := b.addType(nameOf(s.Domainname), &domain); err != nil {
		return err
	}
	for _, node := range s.Constraints {
		b.constrainDomain(&domain, node.GetConstraint())
	}
	return nil
}

func (b *builder) constrainDomain(domain *catalog.UserType, c *pgquery.Constraint) {
	if c.GetContype() == pgquery.ConstrType_CONSTR_NOTNULL {
		domain.NotNull = true
	}
	if c.GetContype() != pgquery.ConstrType_CONSTR_CHECK {
		return
	}
	name := c.Conname
	if name == "" {
		name = domain.Name.Name + "_check"
		for n := 1; checkNamed(domain, name) >= 0; n++ {
			name = domain.Name.Name + "_check" + strconv.Itoa(n)
		}
	}
	domain.Checks = append(domain.Checks, catalog.Check{Name: name, Syntax: *b.syntax(c.RawExpr)})
}

func checkNamed(domain *catalog.UserType, name string) int {
	return slices.IndexFunc(domain.Checks, func(c catalog.Check) bool { return c.Name == name })
}

// domain returns the domain that has a name, or else one that nothing uses.
func (b *builder) domain(name catalog.Name) *catalog.UserType {
	if full, ok := find(b, b.catalog.Types, name); ok {
		return b.catalog.Types[full]
	}
	return &catalog.UserType{}
}

func (b *builder) alterDomain(s *pgquery.AlterDomainStmt) {
	const addConstraint, dropConstraint, setNotNull, dropNotNull = "C", "X", "O", "N"
	switch domain := b.domain(nameOf(s.TypeName)); s.Subtype {
	case addConstraint:
		b.constrainDomain(domain, s.Def.GetConstraint())
	case dropConstraint:
		if i := checkNamed(domain, s.Name); i >= 0 {
			domain.Checks = slices.Delete(domain.Checks, i, i+1)
		} else if !s.MissingOk || s.Name == domain.Name.Name+"_not_null" { // the only other kind of constraint
			domain.NotNull = false
		}
	case setNotNull, dropNotNull:
		domain.NotNull = s.Subtype == setNotNull
	}
}

func (b *builder) renameDomainConstraint(s *pgquery.RenameStmt) {
	domain := b.domain(objectName(s.Object))
	if i := checkNamed(domain, s.Subname); i >= 0 {
		domain.Checks[i].Name = s.Newname
	}
}
