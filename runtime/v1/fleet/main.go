package fleet

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Main is program.Main for queries that a runner runs. The two lists are parallel, and staged is registered.
func Main(queries []program.Query, staged []*Query, runner Runner) {
	program.MainWith(queries, &client{staged: staged, runner: runner})
}

// client implements program.Delegate.
type client struct {
	staged  []*Query
	runner  Runner
	request Request
}

func (c *client) Define(set *pflag.FlagSet) {
	set.Func("partitions", "shuffle into `N` partitions (default: one for each shard, or each GB of tables)", func(text string) (err error) {
		if c.request.Partitions, err = strconv.Atoi(text); err != nil || c.request.Partitions < 1 || c.request.Partitions > 1<<20 {
			return errors.New("want a whole number, from 1 to about a million")
		}
		return nil
	})
	set.Func("split-size", "about how much of a table one task reads, a `SIZE` (default: 1GB)", func(text string) error {
		size, err := memory.ParseSize(text)
		c.request.SplitSize = int64(size)
		return err
	})
	c.runner.Define(set)
}

func (c *client) Run(ctx context.Context, call program.Call) error {
	start, request := time.Now(), c.request
	request.Flags, request.Params = call.Flags, call.Params
	staged := c.staged[slices.IndexFunc(c.staged, func(q *Query) bool { return q.Name == call.Query.Name })]
	job, err := newJob(ctx, staged, call.Location, request)
	if err != nil {
		return err
	}
	var own options.Set
	for _, option := range call.Options {
		option(&own)
	}
	return job.withTask(func(t *task) error {
		result := job.Result()
		senders := slices.Concat(result.Keyed, result.Side)
		if err := c.runner.Run(ctx, job, own.TempDir, func(message []byte) error { return t.takeIn(message, senders, t.receipt.Keyed) }); err != nil {
			return err
		}
		t.sort()
		return t.deliver(own.Warn, func(found verdict, db *source.DB, options ...run.Option) error {
			if found.Result != t.receipt.Keyed[job.lastStep()] {
				return errLost
			}
			err := call.Query.Run(ctx, db, call.Params, call.Out, options...)
			*own.Stats = found.Stats
			own.Stats.Elapsed = time.Since(start)
			return err
		})
	})
}
