package program

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/copyfile"
	"github.com/pgspecialize/specialize/runtime/source"
)

var dateOrders = []string{"mdy", "dmy", "ymd"}

func (f *flags) defineTables(set *pflag.FlagSet) {
	f.define(set, "table", "a table's rows in a COPY or CSV file, as `NAME=FILE` (repeatable)", appendPair(&f.tables))
	f.define(set, "table-options", "how the files are written, or table NAME's, as `[NAME:]LIST`;\n"+
		"for example 'format=csv,delimiter=;,header' (default: detected)", f.addTableOptions)
	f.define(set, "date-order", "the `ORDER` of dates such as 01/02/2024 in the files: MDY, DMY or YMD",
		oneOf(dateOrders, func(i int) { f.tableOptions = append(f.tableOptions, pair{value: "date_order=" + dateOrders[i]}) }))
}

func (f *flags) addTableOptions(text string) error {
	name, list, named := strings.Cut(text, ":")
	if !named || strings.ContainsAny(name, "='") { // the colon is in a value
		name, list = "", text
	}
	list = strings.TrimSpace(list)
	if strings.HasPrefix(list, "(") && strings.HasSuffix(list, ")") {
		list = list[1 : len(list)-1]
	}
	f.tableOptions = append(f.tableOptions, pair{name, list})
	_, err := copyfile.ParseOptions(list)
	return err
}

func (f *flags) suppliedTables() ([]source.Table, error) {
	for _, options := range f.tableOptions {
		if !slices.ContainsFunc(f.tables, options.appliesTo) {
			return nil, exit.Usagef("the options %q apply to no --table", strings.TrimPrefix(options.name+":"+options.value, ":"))
		}
	}
	var tables []source.Table
	for _, file := range f.tables {
		var lists []string
		for _, options := range f.tableOptions {
			if options.appliesTo(file) {
				lists = append(lists, options.value)
			}
		}
		tables = append(tables, source.File(file.name, file.value, source.CopyOptions(strings.Join(lists, ","))))
	}
	return tables, nil
}

func (p pair) appliesTo(file pair) bool { return p.name == "" || p.name == file.name }

// explainOptions names the flag for an error whose remedy is to set a file's option.
func (f *flags) explainOptions(err error) error {
	if len(f.tables) > 0 && regexp.MustCompile(`\bset (header|the file's encoding|[a-z_]+=)`).MatchString(err.Error()) {
		return fmt.Errorf("%w (with --table-options)", err)
	}
	return err
}
