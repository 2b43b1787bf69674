// Package seen is what a run observed of its data, for the planner to bet on.
// It holds shapes and never values, so that it is safe to publish.
package seen

// Data is what one query saw.
type Data struct {
	// Rows has the rows that each step made, and each set of joined tables.
	Rows map[string]int64 `json:"rows,omitempty"`
	// Layouts are by table and column.
	Layouts map[string]Layout `json:"layouts,omitempty"`
	// Values are by scan and column, of the rows that passed the scan's conditions.
	Values map[string]Values `json:"values,omitempty"`
	// Hot names the scans that took enough of the profile to be worth a loop of bets.
	Hot []string `json:"hot,omitempty"`
}

// New returns Data with nothing seen yet.
func New() *Data {
	return &Data{Rows: map[string]int64{}, Layouts: map[string]Layout{}, Values: map[string]Values{}}
}

// Key names a column of a table or a scan.
func Key(owner, column string) string { return owner + "." + column }

// Layout is how a column was stored.
type Layout struct {
	Filled bool `json:"filled,omitempty"` // it was never NULL
	Length int  `json:"length,omitempty"` // the bytes of every value, with its 1-byte header
	Scale  *int `json:"scale,omitempty"`  // of every numeric
}

// Values is how the values of a column were spread.
type Values struct {
	Distinct int64 `json:"distinct"` // within about 5%
	// Span is the width of the range of integers, rounded up to a power of two. Where the range lay is not kept.
	Span int64 `json:"span,omitempty"`
	// Run is how many equal values came in a row, on average.
	Run float64 `json:"run,omitempty"`
}
