package program

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/base/wholefile"
)

// destination is where a query's rows go.
type destination struct {
	allowed bool // whether the command line has these flags, and so every format
	path    string
	into    sqltext.Name
}

var extensions = map[string]format{
	"": csvFormat, ".csv": csvFormat, ".json": jsonFormat, ".jsonl": jsonFormat, ".ndjson": jsonFormat,
	".copy": copyFormat, ".tsv": copyFormat, ".txt": tableFormat, ".sql": insertFormat,
	".parquet": parquetFormat, ".arrow": arrowFormat, ".feather": arrowFormat,
}

func (f *flags) DefineOutput(set *pflag.FlagSet) {
	f.output.allowed = true
	set.Lookup("format").Usage = "the output's `FORMAT`: table, csv, json, copy, insert, parquet or arrow\n" +
		"(default: by the extension of -o, or table on a terminal, else csv)"
	set.FuncP("output", "o", "write the rows to `FILE`, which appears only once it is whole", f.recording("output", f.output.setPath))
	f.define(set, "into", "the `TABLE` that the format insert loads", f.output.setInto)
}

func (d *destination) setPath(text string) error {
	if d.path = text; text == "" {
		return errors.New("want a name")
	}
	return nil
}

func (d *destination) setInto(text string) (err error) {
	d.into, err = parseTableName(text)
	return err
}

func parseTableName(text string) (sqltext.Name, error) {
	tokens := sqltext.Cursor(slices.Collect(sqltext.Tokens(text)))
	isName := func(i int) bool {
		t := tokens[i]
		return t.Kind == sqltext.Word || t.Kind == sqltext.QuotedName && len(t.Text) > len(`""`) && sqltext.Quote(t.Value()) == t.Text
	}
	if len(tokens) == 1 && isName(0) || len(tokens) == 3 && isName(0) && tokens[1].Is(".") && isName(2) {
		return tokens.Name(), nil
	}
	return sqltext.Name{}, errors.New(`want a table's name as SQL spells it, such as sales, shop.sales or '"Sales 2024"'`)
}

// isStandard reports whether the rows go to standard output. By the name /dev/stdout, a file must not be replaced.
func (d *destination) isStandard() bool {
	return d.path == "" || d.path == "-" || d.path == "/dev/stdout"
}

func (f *flags) CheckOutput(location string, otherInputs ...string) error {
	chosen, err := f.outputFormat(os.Stdout)
	switch hasTable := f.output.into.Name != ""; {
	case err != nil:
		return err
	case chosen == insertFormat && !hasTable:
		return exit.Usagef("the format insert needs --into TABLE")
	case chosen != insertFormat && hasTable:
		return exit.Usagef("--into goes with the format insert, not %s", formatNames[chosen])
	case f.output.isStandard() && chosen.isColumnar() && isTerminal(os.Stdout):
		return exit.Usagef("the format %s is not for a terminal: name a file with -o", formatNames[chosen])
	case f.output.isStandard():
		return nil
	}
	if info, err := os.Stat(f.output.path); err == nil && info.IsDir() || os.IsPathSeparator(f.output.path[len(f.output.path)-1]) {
		return exit.Usagef("%s is a folder: -o names a file", f.output.path)
	}
	return refuseToWriteInto(append(f.inputs(location), otherInputs...), f.output.path)
}

func (f *flags) Columnar() bool {
	chosen, _ := f.outputFormat(os.Stdout) // CheckOutput reports it
	return chosen.isColumnar()
}

func (f *flags) outputFormat(stdout io.Writer) (format, error) {
	extension := filepath.Ext(f.output.path)
	inferred, known := extensions[strings.ToLower(extension)]
	switch {
	case f.format != nil:
		return *f.format, nil
	case f.output.into.Name != "" && (!known || extension == "" || inferred == tableFormat):
		return insertFormat, nil
	case f.output.isStandard():
		return f.formatFor(stdout), nil
	case !known:
		return 0, exit.Usagef("the extension %s names no format: use .csv, .json, .sql, .parquet or .arrow, or give --format", extension)
	}
	return inferred, nil
}

// deliver has fill write to the destination, and keeps a file only if it succeeds.
func (d *destination) deliver(ctx context.Context, stdout io.Writer, fill func(io.Writer) error) error {
	if d.isStandard() {
		return fill(stdout)
	}
	file, err := wholefile.Create(ctx, d.path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := fill(file); err != nil {
		return err
	}
	return file.Commit()
}

// outputFor returns the Output for any of the formats.
func (f *flags) outputFor(to io.Writer, chosen format, columns []Column, warn func(string)) (*Output, error) {
	if chosen < insertFormat {
		return newOutput(to, chosen, columns), nil
	}
	if len(columns) == 0 {
		return nil, exit.Usagef("the format %s needs at least one column", formatNames[chosen])
	}
	for i, column := range columns {
		if slices.ContainsFunc(columns[:i], func(earlier Column) bool { return earlier.Name == column.Name }) {
			return nil, exit.Usagef("two columns are named %q, which the format %s does not allow: rename one with AS", column.Name, formatNames[chosen])
		}
	}
	if chosen == insertFormat {
		return newInsertOutput(to, f.output.into, columns), nil
	}
	return newColumnarOutput(to, chosen, columns, f.memory(), warn)
}
