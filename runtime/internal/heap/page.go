// Package heap reads PostgreSQL's heap pages and the tuples on them.
package heap

const (
	// PageSize is the only block size that can be read.
	PageSize = 8192

	// Slack is how many bytes must be readable after the end of any page given
	// to generated code. It lets a deformer walk several columns of a damaged
	// tuple and check its position once.
	Slack = 2 * PageSize
)
