package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
)

// noteSearchPath warns if a server may take a name without a schema for another table than was chosen.
func (c *checker) noteSearchPath(chosen *catalog.Table) {
	var others []string
	for name := range c.cat.Relations {
		if name.Name == chosen.Name && name.Schema != chosen.Schema {
			others = append(others, name.String())
		}
	}
	slices.Sort(others)
	var doubt string
	if found, ok := c.cat.Relations.Along(c.cat.SearchPath, chosen.Name); ok && found.Schema != chosen.Schema {
		doubt = "the source's search_path finds " + found.String()
	} else if c.cat.SearchPath == nil && c.cat.FromSource && len(others) > 0 {
		doubt = "the source does not record its search_path, which may find " + strings.Join(others, " or ")
	} else {
		return
	}
	warning := fmt.Sprintf("%q was taken for %s, but %s: write the schema", chosen.Name, catalog.Name{Schema: chosen.Schema, Name: chosen.Name}, doubt)
	if !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}
