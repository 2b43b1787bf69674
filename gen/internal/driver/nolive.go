//go:build !live

package driver

import (
	// These tiny packages make building the command download the modules that the inspector needs.
	_ "github.com/jackc/pgpassfile"
	_ "github.com/jackc/pgservicefile"
	_ "github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// connect is nil, so servers and buckets are left to the inspector.
var connect program.Connector
