package program

import (
	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/runtime/source"
)

type copyFlags struct{}

func (f *Flags) defineTables(*pflag.FlagSet) {}

func (f *Flags) suppliedTables() []source.Table { return nil }
