package tuning

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// Fingerprint identifies what a query's measurements were made of.
type Fingerprint struct {
	SQL    string `json:"sql_hash"`
	Schema string `json:"schema_hash"`
}

// FingerprintOf covers a query's text, spacing aside, and the tables and views
// that its default plan reads. Row estimates and other tables are left out.
func FingerprintOf(cat *catalog.Catalog, p *plan.Plan) Fingerprint {
	sql, schema := sha256.New(), sha256.New()
	sql.Write([]byte(strings.Join(strings.Fields(p.Query.SQL), " ")))
	scans := p.Scans()
	for _, table := range cat.Tables() {
		if slices.ContainsFunc(scans, func(s *plan.Scan) bool { return s.Table == table }) {
			describeTable(schema, table)
		}
	}
	describeViews(schema, cat.Tables(), p.Query.SQL)
	return Fingerprint{short(sql), short(schema)}
}

func short(h hash.Hash) string { return fmt.Sprintf("%x", h.Sum(nil)[:8]) }

func describeTable(h hash.Hash, table *catalog.Table) {
	text := fmt.Appendf(nil, "%s %d\n", table.QuotedName(), len(table.Unique))
	for _, c := range table.Columns {
		if !c.Dropped {
			text = fmt.Appendf(text, "%q %s %t %q\n", c.Name, c.Type, c.NotNull, c.Collation.Locale)
		}
	}
	h.Write(text)
}

// layout matches what varies in a parse tree's JSON when its meaning does not.
var layout = regexp.MustCompile(`"(location|(rexpr_)?list_(start|end))":\s*-?\d+|[\s,]`)

// describeViews covers the views that text names, and those that they name.
// Plans do not remember views, so a column of the same name counts too.
func describeViews(h hash.Hash, tables []*catalog.Table, text string) {
	views := slices.DeleteFunc(slices.Clone(tables), func(t *catalog.Table) bool { return t.View == nil })
	for {
		lower := strings.ToLower(text)
		i := slices.IndexFunc(views, func(v *catalog.Table) bool { return strings.Contains(lower, strings.ToLower(v.Name)) })
		if i < 0 {
			return
		}
		tree := protojson.Format(views[i].View.Query.Node)
		h.Write([]byte(layout.ReplaceAllString(tree, "")))
		text, views = text+tree, slices.Delete(views, i, i+1)
	}
}
