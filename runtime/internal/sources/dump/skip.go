package dump

import (
	"errors"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/outline"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// notedRows is Rows, but tells the shortcuts where they end.
func (w *walker) notedRows() (script.Rows, error) {
	run := outline.Run{Start: w.Offset()}
	rows, err := w.Rows()
	if err != nil || w.shortcuts == nil {
		return rows, err
	}
	data := rows.Reader
	rows.Reader = readers.Func(func(p []byte) (int, error) {
		n, err := data.Read(p)
		run.Size += int64(n)
		if errors.Is(err, io.EOF) {
			run.End, run.Style = w.Offset(), rows.Style
			w.shortcuts.Note(run)
		}
		return n, err
	})
	return rows, nil
}

// unwantedRows is notedRows, except that it jumps to their end if that is known. It then returns none of them, but their size.
func (w *walker) unwantedRows() (_ script.Rows, skipped int64, _ error) {
	if w.shortcuts != nil {
		if run, rest := w.shortcuts.Skip(w.Offset()); rest != nil {
			w.Reader = script.NewReader(rest, run.End, w.Syntax)
			return script.Rows{Reader: strings.NewReader(""), Style: run.Style}, run.Size, nil
		}
	}
	rows, err := w.notedRows()
	return rows, 0, err
}
