package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// statement is the SQL of a command line: its second argument, or a file.
type statement struct {
	file  string
	flags runflags.Flags
}

// defineStatement defines -f and all the run flags.
func defineStatement(cmd *cobra.Command, flags runflags.Flags) *statement {
	s := &statement{flags: flags}
	cmd.Flags().StringVarP(&s.file, "file", "f", "", "read the SQL from `FILE`, or - for standard input")
	flags.Define(cmd.Flags())
	flags.DefineOutput(cmd.Flags())
	return s
}

func (s *statement) checkArgs(cmd *cobra.Command, args []string) error {
	readsInput := func(arg string) bool { return strings.HasPrefix(arg, "--table=") && strings.HasSuffix(arg, "=-") }
	switch {
	case s.file == "":
		return sourceAndSQL(cmd, args)
	case len(args) > 1:
		return errors.New("want the SQL as an argument or with -f, not both")
	case s.file == "-" && (slices.Contains(args, "-") || slices.ContainsFunc(s.flags.Args(), readsInput)):
		return errors.New("standard input can be read only once")
	}
	return oneSource(cmd, args)
}

// use passes the SQL to work, and has errors in a file's SQL name that file.
func (s *statement) use(args []string, work func(sql string) error) error {
	if s.file == "" {
		return work(args[1])
	}
	sql, err := s.read()
	if err != nil {
		return err
	}
	err = work(sql)
	if located, ok := errors.AsType[*diag.Error](err); ok && s.file != "-" && located.Located() && located.Pos.File.Text == sql {
		located.Pos.File.Name = s.file
	}
	return err
}

func (s *statement) read() (string, error) {
	if s.file != "-" {
		return ddl.ReadText(s.file)
	}
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		return "", err
	}
	return ddl.DecodeText("standard input", data)
}
