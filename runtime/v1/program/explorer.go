package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// held implements runflags.Held.
type held struct {
	*source.DB
	flags *flags
}

func (f *flags) Hold(ctx context.Context, location string) (runflags.Held, error) {
	db, err := f.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	return held{db, f}, nil
}

func (h held) Inspect(ctx context.Context) (_ *runflags.Inspection, err error) {
	formats := table.SourceOf(h.DB).Formats()
	found := &runflags.Inspection{
		Heap:            formats&table.Heap != 0,
		StoredGenerated: len(h.flags.tables) == 0 && formats&table.Text == 0,
	}
	found.Schema, err = h.Schema(ctx)
	if taken := inventory.In(ctx); taken != nil {
		taken.Tables = slices.DeleteFunc(taken.Tables, h.isReplaced)
		if len(h.flags.shards) > 0 { // the figures are the first shard's alone
			for i, t := range taken.Tables {
				taken.Tables[i] = inventory.Table{Name: t.Name, Kind: t.Kind}
			}
		}
	}
	return found, err
}

// isReplaced reports whether a --table may stand in for one of the source's.
func (h held) isReplaced(t inventory.Table) bool {
	return slices.ContainsFunc(h.flags.tables, func(file pair) bool { return file.name == t.Name.Name || file.name == t.Name.String() })
}

func (f *flags) Save(ctx context.Context, location string) (*os.File, error) {
	stream, name, err := openStream(location)
	if stream == nil {
		return nil, err
	} else if stream != os.Stdin {
		defer stream.Close()
	}
	saved, err := tempfile.Create(f.settings.TempDir)
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(saved, readers.Interruptible(ctx, stream)); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot save %s to a temporary file (--temp-dir chooses its folder): %w", name, err), saved.Close())
	}
	return saved, nil
}

func (*flags) FormatOf(extension string) string {
	if named, ok := extensions[strings.ToLower(extension)]; ok && extension != "" {
		return formatNames[named]
	}
	return ""
}

func (f *flags) Print(to io.Writer, listing runflags.Listing) error {
	var columns []Column
	for _, heading := range listing.Headings {
		columns = append(columns, Column{Name: heading.Name, RightAlign: heading.Unit != runflags.Words})
	}
	out, env := newOutput(to, f.formatFor(to), columns), new(eval.Env)
	out.expandIf(f.expanded)
	err := fault.Catch(func() {
		for _, row := range listing.Rows {
			for i, cell := range row {
				switch {
				case cell.Text != "":
					Field(out, env, text.Type, cell.Text)
				case cell.Figure.Certainty == inventory.Unknown:
					out.Null()
				case out.format == tableFormat:
					Field(out, env, text.Type, spell(cell.Figure, listing.Headings[i].Unit))
				default:
					out.Integer(cell.Figure.Value)
				}
			}
			out.EndRow()
		}
	})
	if err != nil {
		return err
	}
	return out.finish()
}

// spell writes a figure for people.
func spell(figure inventory.Figure, unit runflags.Unit) string {
	spelt := fmt.Sprint(figure.Value)
	if unit == runflags.Bytes {
		spelt = memory.Size(figure.Value).String()
	}
	if figure.Certainty == inventory.Estimated {
		return "~" + spelt
	}
	return spelt
}
