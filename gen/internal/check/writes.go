package check

import (
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// changingFunctions begin the names of those that are called to change a server or a session.
var changingFunctions = []string{"nextval", "setval", "set_config", "pg_notify", "pg_advisory_", "pg_try_advisory_"}

// writes reports whether a statement is there to change something. Taking the
// rows that no one else has locked counts: it is how a queue hands out work.
func writes(tree *pgquery.Node) bool {
	found := tree.GetSelectStmt() == nil
	sqlparse.Walk(tree, func(node proto.Message) bool {
		switch n := node.(type) {
		case *pgquery.CommonTableExpr:
			found = found || n.Ctequery.GetSelectStmt() == nil
		case *pgquery.IntoClause:
			found = true
		case *pgquery.LockingClause:
			found = found || n.WaitPolicy == pgquery.LockWaitPolicy_LockWaitSkip
		case *pgquery.FuncCall:
			found = found || slices.ContainsFunc(changingFunctions, func(prefix string) bool { return strings.HasPrefix(lastName(n.Funcname), prefix) })
		}
		return !found
	})
	return found
}

var lockNames = map[pgquery.LockClauseStrength]string{
	pgquery.LockClauseStrength_LCS_FORKEYSHARE: "FOR KEY SHARE", pgquery.LockClauseStrength_LCS_FORSHARE: "FOR SHARE",
	pgquery.LockClauseStrength_LCS_FORNOKEYUPDATE: "FOR NO KEY UPDATE", pgquery.LockClauseStrength_LCS_FORUPDATE: "FOR UPDATE",
}

// locking checks FOR UPDATE and its kin, which change nothing in what a snapshot shows.
func (s *scope) locking(n *pgquery.SelectStmt) {
	for _, node := range n.LockingClause {
		clause := node.GetLockingClause()
		name, obstacle := lockNames[clause.Strength], ""
		switch {
		case clause.WaitPolicy == pgquery.LockWaitPolicy_LockWaitSkip:
			panic(refuse(s.start, "SKIP LOCKED"))
		case len(n.ValuesLists) > 0:
			panic(fail(s.start, "%s cannot be applied to VALUES", name))
		case n.Op != pgquery.SetOperation_SETOP_NONE:
			obstacle = "UNION/INTERSECT/EXCEPT"
		case len(n.DistinctClause) > 0:
			obstacle = "DISTINCT clause"
		case len(n.GroupClause) > 0:
			obstacle = "GROUP BY clause"
		case n.HavingClause != nil:
			obstacle = "HAVING clause"
		case s.grouping.uses > 0:
			obstacle = "aggregate functions"
		}
		if obstacle != "" {
			panic(fail(s.start, "%s is not allowed with %s", name, obstacle))
		}
		for _, locked := range clause.LockedRels {
			if r := locked.GetRangeVar(); r.Schemaname != "" {
				panic(fail(s.at(r.Location), "%s must specify unqualified relation names", name))
			} else if !slices.Contains(s.entries, r.Relname) {
				panic(fail(s.at(r.Location), `relation "%s" in %s clause not found in FROM clause`, r.Relname, name))
			}
		}
	}
}
