package union

import (
	"regexp"
	"strconv"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// tableOrEstimate matches the line that starts a table, or the comment within it that estimates its rows.
var tableOrEstimate = regexp.MustCompile(`(?m)^CREATE (?:\w+ )?TABLE (.*)$|(-- specialize:rows )(\d{1,15})$`)

// scaleEstimates takes every shard to be as large as the first, whose schema is given.
func scaleEstimates(ddl string, shards int, copies replicas) string {
	factor := int64(shards)
	return tableOrEstimate.ReplaceAllStringFunc(ddl, func(text string) string {
		match := tableOrEstimate.FindStringSubmatch(text)
		if rows, err := strconv.ParseInt(match[3], 10, 64); err == nil {
			return match[2] + strconv.FormatInt(rows*factor, 10)
		}
		heading := sqltext.NewCursor(match[1])
		name := schema.TableName(heading.Name())
		if name.Schema == "" {
			name.Schema = "public"
		}
		if factor = int64(shards); copies.tables[name] {
			factor = 1
		}
		return text
	})
}
