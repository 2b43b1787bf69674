package syscat

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/rowsecurity"
)

// readAccess reads what a row of pg_class says about row security. Roles go by their OIDs.
func readAccess(r *row) rowsecurity.Relation {
	return rowsecurity.Relation{
		Owner: roleKey(r.oid("relowner")), Enabled: r.flag("relrowsecurity"), Forced: r.flag("relforcerowsecurity"),
		Invoker: slices.ContainsFunc(r.texts("reloptions"), func(option string) bool {
			value, found := strings.CutPrefix(option, "security_invoker=")
			return found && rowsecurity.IsTrue(value)
		}),
	}
}

// Roles returns the cluster's roles, under the names that Class.Access has.
func (c *Catalog) Roles() *rowsecurity.Rules {
	const inheritanceByGrant, databaseOwner = 16, 6171
	var rules rowsecurity.Rules
	inherits := map[uint32]bool{}
	c.each(pgAuthID, func(r *row) {
		inherits[r.oid("oid")] = r.flag("rolinherit")
		rules.Define(roleKey(r.oid("oid")), rowsecurity.Role{Superuser: r.flag("rolsuper"), Bypasses: r.flag("rolbypassrls")})
	})
	c.each(pgAuthMembers, func(r *row) {
		if r.flag("inherit_option") || c.Control.Major < inheritanceByGrant && inherits[r.oid("member")] {
			rules.Inherit(roleKey(r.oid("member")), roleKey(r.oid("roleid")))
		}
	})
	if c.Control.Major >= inheritanceByGrant || inherits[c.owner] {
		rules.Inherit(roleKey(c.owner), roleKey(databaseOwner))
	}
	return &rules
}

// Distributed returns the OIDs of the tables whose rows Citus keeps in shards.
func (c *Catalog) Distributed() map[uint32]bool {
	tables := map[uint32]bool{}
	for _, class := range c.Relations {
		if class.Name.Name == "pg_dist_partition" && class.Kind == Table && len(class.Attributes) > 0 && class.Attributes[0].Length == 4 {
			c.each(definition{oid: class.OID, columns: "logicalrelid oid"}, func(r *row) { tables[r.oid("logicalrelid")] = true })
		}
	}
	return tables
}

func roleKey(oid uint32) string { return strconv.FormatUint(uint64(oid), 10) }
