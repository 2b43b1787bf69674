package catalog

import "github.com/pgspecialize/specialize/internal/statistics"

// Statistics describe the values of a column. They are estimates, which may be stale, and affect speed only.
type Statistics = statistics.Column
