package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// output is where \o sends results. The zero value is standard output.
type output struct {
	driver.Destination
	file *os.File // for a format of text, whose results follow one another
	full bool     // a columnar file has its one result
}

func (o *output) close() error {
	file := o.file
	if *o = (output{}); file != nil {
		return file.Close()
	}
	return nil
}

func (s *shell) redirect(_ context.Context, args []string) (err error) {
	var next output
	if len(args) > 0 {
		if strings.HasPrefix(args[0], "|") {
			return errors.New(`\o writes files, and runs no commands`)
		}
		next.Destination, err = s.session.Destination(pathOf(args[0]), strings.Join(args[1:], ""))
		if err == nil && !next.Columnar {
			next.file, err = os.Create(next.Path)
		}
		if err != nil {
			return err
		}
	}
	err, s.output = s.output.close(), next
	return err
}

// format returns the name of the one that results are to have.
func (s *shell) format(expanded bool) string {
	usual := "csv"
	if expanded || isTerminal(os.Stdout) {
		usual = "table"
	}
	return cmp.Or(s.output.Format, s.session.Format(), usual)
}

func formatArgs(format string, expanded bool) []string {
	return []string{"--format=" + format, fmt.Sprintf("--%s=%t", runflags.Expanded, expanded)}
}

func (s *shell) query(ctx context.Context, sql string, expanded bool) error {
	o := &s.output
	args := append(formatArgs(s.format(expanded), expanded), o.Args...)
	switch {
	case o.full:
		return fmt.Errorf(`%s has its one result: name another file with \o`, o.Path)
	case o.file == nil:
		err := s.session.Query(ctx, sql, os.Stdout, args...)
		o.full = o.Columnar && err == nil
		return err
	}
	start, unseekable := o.file.Seek(0, io.SeekCurrent)
	err := s.session.Query(ctx, sql, o.file, args...)
	if err != nil && unseekable == nil && o.file.Truncate(start) == nil { // so that part of a result is not taken for the whole
		_, unseekable = o.file.Seek(start, io.SeekStart)
		return errors.Join(err, unseekable)
	}
	return err
}

// print shows a listing. Only the table format has room for a title and notes.
func (s *shell) print(listing runflags.Listing, title string, notes []string) error {
	to, format := cmp.Or(s.output.file, os.Stdout), s.format(s.expanded)
	if s.output.Args != nil { // the file is for rows alone
		to, format = os.Stdout, "table"
	}
	var text strings.Builder
	if format == "table" && title != "" {
		text.WriteString(shown(title) + "\n")
	}
	if err := s.session.Print(&text, listing, formatArgs(format, s.expanded && title == "")...); err != nil {
		return err
	}
	for _, note := range notes {
		if format == "table" {
			text.WriteString(shown(note) + "\n")
		}
	}
	_, err := to.WriteString(text.String())
	return err
}
