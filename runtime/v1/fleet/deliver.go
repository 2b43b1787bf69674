package fleet

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

// Deliver runs a task of the job's Result, which sends and notes nothing.
func Deliver[R any](ctx context.Context, job *Job, rows Rows[R], given Task, yield func(R)) error {
	return job.open(job.Result(), given, func(t *task) error {
		warn := func(message string) { slog.Warn(message, "query", job.query.Name) }
		return t.deliver(warn, func(_ verdict, db *source.DB, options ...run.Option) error {
			for row, err := range rows(ctx, db, job.Params, options...) {
				if err != nil {
					return err
				}
				yield(row)
			}
			return nil
		})
	})
}

// deliver repeats the job's warnings, and has generated code read the task's part of the result.
func (t *task) deliver(warn func(message string), read func(verdict, *source.DB, ...run.Option) error) error {
	agreed, err := decodeOne[settings](&t.inbox, settling)
	found, auditErr := decodeOne[verdict](&t.inbox, t.auditStep())
	if err := cmp.Or(err, auditErr); err != nil {
		return err
	}
	for _, message := range found.Warnings {
		warn(message)
	}
	return read(found, table.NewDB(settled(agreed.ofDatabase())), (&post{task: t}).option, run.Warnings(func(message string) {
		if !slices.Contains(found.Warnings, message) {
			warn(message)
		}
	}))
}
