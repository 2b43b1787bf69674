package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/suggest"
)

func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments: name a config with --config", cmd.Name())
	}
	return nil
}

func optionalSource(_ *cobra.Command, args []string) error {
	switch {
	case len(args) > 1:
		return fmt.Errorf("want one SOURCE, not %d arguments", len(args))
	case len(args) == 1 && args[0] == "":
		return errors.New("SOURCE is empty")
	}
	return nil
}

func oneSource(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("want a SOURCE")
	}
	return optionalSource(cmd, args)
}

func sourceAndSQL(cmd *cobra.Command, args []string) error {
	if len(args) != 2 {
		return errors.New("want SOURCE, and then the SQL in quotes as one argument")
	}
	if info, err := os.Stat(args[1]); err == nil && !info.IsDir() {
		return fmt.Errorf("want SOURCE first, and then the text of the SQL, not the file %s: `query -f FILE` reads a file", args[1])
	}
	return oneSource(cmd, args[:1])
}

// suggestFlag adds the nearest name to the error for an unknown flag.
func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, suggest.Hint("--"+unknown.GetSpecifiedName(), names))
}

var flagWithValue = regexp.MustCompile(`^--[a-z][a-z-]*=`)

// shieldComments keeps SQL that starts with a comment from being taken for a flag.
func shieldComments(args []string) []string {
	shielded := make([]string, len(args))
	for i, arg := range args {
		if strings.HasPrefix(arg, "--") && strings.Contains(arg, "\n") && !flagWithValue.MatchString(arg) {
			arg = " " + arg
		}
		shielded[i] = arg
	}
	return shielded
}
