package syscat

import (
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/relfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/xact"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// Cluster is a cluster at one consistent moment.
type Cluster struct {
	Dir     files.Path // for the files that are no relation's
	Control control.File
	Blocks  blocks.Store
	// Replay is nil for a cluster that was cleanly shut down, and is read as it lies.
	Replay *Replay
}

// Replay is what the log adds to a cluster's files, besides blocks.
type Replay struct {
	Moment       string // in words
	Warnings     []string
	Transactions *xact.Logged
	Prepared     int
	// CheckUnchanged fails if a server has since written to the files.
	CheckUnchanged func() error
}

// Stopped returns the cluster in a data directory that was cleanly shut down.
func Stopped(dir files.Path) (Cluster, error) {
	file, err := control.Read(dir)
	if err == nil && file.State != control.ShutDown {
		if err = control.CheckStopped(dir); err == nil {
			err = fmt.Errorf("%s changed after it was opened, and was not cleanly shut down: open it again", dir)
		}
	}
	return Cluster{Dir: dir, Control: file, Blocks: relfile.Store{Dir: dir, Control: file}}, err
}

// Transactions returns one goroutine's view of how transactions ended.
func (c *Cluster) Transactions() *xact.Status {
	if c.Replay == nil {
		return xact.New(c.Dir, c.Control.Counters, nil)
	}
	return xact.New(c.Dir, c.Control.Counters, c.Replay.Transactions)
}

// Prepared returns the number of transactions that are prepared but not decided.
func (c *Cluster) Prepared() int {
	if c.Replay != nil {
		return c.Replay.Prepared
	}
	names, _ := c.Dir.Join("pg_twophase").List() // copies may omit it
	return len(names)
}

// layout says where files are, or would be, for messages.
func (c *Cluster) layout() relfile.Store { return relfile.Store{Dir: c.Dir, Control: c.Control} }
