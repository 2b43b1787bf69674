package program

import (
	"context"
	"io"
	"time"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func (f *flags) DefineListing(set *pflag.FlagSet) {
	set.SortFlags = false
	f.defineArchive(set)
	f.defineFormat(set)
}

var backupColumns = []Column{
	{Name: "stanza"}, {Name: "backup"}, {Name: "type"}, {Name: "timeline", RightAlign: true},
	{Name: "start_lsn"}, {Name: "from"}, {Name: "until"}, {Name: "note"},
}

func (f *flags) PrintBackups(ctx context.Context, location string, to io.Writer) error {
	if hasScheme(location) && !sourceurl.IsObject(location) { // it may hold a password, so it is not quoted
		return exit.Usagef("want a folder or an s3:// URL that holds backups")
	}
	reaches, err := origin.Backups(ctx, location, f.settings)
	if err != nil {
		return err
	}
	out, env := newOutput(to, f.formatFor(to), backupColumns), new(eval.Env)
	texts := func(values ...string) {
		for _, value := range values {
			if value == "" {
				out.Null()
			} else {
				Field(out, env, text.Type, value)
			}
		}
	}
	err = fault.Catch(func() {
		for _, r := range reaches {
			texts(r.Stanza, r.Label, r.Type)
			Number(out, env, arith.Int8Type, int64(r.Timeline))
			texts(r.Start.String(), timeText(r.Stop), timeText(r.Until), r.Note)
			out.EndRow()
		}
	})
	if err != nil {
		return err
	}
	return out.finish()
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return wal.FormatTime(t)
}
