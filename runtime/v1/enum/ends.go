package enum

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// First is enum_first, whose argument only gives the type.
func First(enum *codec.Type[int32], v int32, null bool) int32 { return min(Last(enum, v, null), 0) }

// Last is enum_last.
func Last(enum *codec.Type[int32], _ int32, _ bool) int32 {
	if len(enum.Labels) == 0 {
		panic(fault.Newf("55000", "enum %s contains no values", strings.TrimPrefix(enum.Name, "public.")))
	}
	return int32(len(enum.Labels) - 1)
}
