// Package rowsecurity decides whether a server would filter the rows that a view reads.
//
// Files are read as a superuser would read them, so no policy applies to a
// table that a query names. But a view reads its tables as its owner, whoever
// asks. Policies are not evaluated, so such a view must be refused.
package rowsecurity

import "errors"

// Relation is what matters here of a table or a view.
type Relation struct {
	Owner           string // empty if no statement has named one
	Enabled, Forced bool   // row security, of a table
	Invoker         bool   // the view reads its tables as whoever asks

	created bool
}

// Role is a role whose attributes are known.
type Role struct {
	Superuser, Bypasses, NoInherit bool
}

// Rules is what is known of a cluster's roles. The zero value knows none.
type Rules struct {
	// Dumped says that relations without an owner may have had different ones.
	// In any other script they belong to whoever runs it.
	Dumped bool

	roles   map[string]Role
	groups  map[string][]string // whose privileges each role inherits
	creator string
}

// Define records a role's attributes.
func (r *Rules) Define(name string, role Role) {
	if r.roles == nil {
		r.roles = map[string]Role{}
	}
	r.roles[name] = role
}

// Inherit records that a role has the privileges of another.
func (r *Rules) Inherit(member, group string) {
	if r.groups == nil {
		r.groups = map[string][]string{}
	}
	r.groups[member] = append(r.groups[member], group)
}

func (r *Rules) actsAs(role, owner string, seen map[string]bool) bool {
	seen[role] = true
	for _, group := range r.groups[role] {
		if !seen[group] && r.actsAs(group, owner, seen) {
			return true
		}
	}
	return role == owner
}

// Exempt reports whether a view is known to see all of a table's rows, whether or not it has policies.
func (r *Rules) Exempt(view, table Relation) bool {
	switch role := r.roles[view.Owner]; {
	case view.Invoker || role.Superuser || role.Bypasses:
		return true
	case table.Forced || view.Owner == "" && r.Dumped:
		return false
	}
	return r.actsAs(view.Owner, table.Owner, map[string]bool{})
}

const remedy = ", and policies are not evaluated: query the table itself, or the view on a live server"

// The reasons for refusing a view, which follow the names of it and of the table.
var (
	ErrApplies  = errors.New("its row security applies to the view's owner" + remedy)
	ErrMayApply = errors.New("its row security may apply to the view's owner, whose rights are not recorded" + remedy)
)

// Check returns an error unless a view is known to see all of a table's rows.
func (r *Rules) Check(view, table Relation) error {
	if !table.Enabled || r.Exempt(view, table) {
		return nil
	} else if _, known := r.roles[view.Owner]; known {
		return ErrApplies
	}
	return ErrMayApply
}
