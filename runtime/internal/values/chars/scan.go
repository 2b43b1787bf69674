package chars

import (
	"encoding"
	"fmt"
)

// Scan implements sql.Scanner for a type that drivers deliver as text.
func Scan(dst encoding.TextUnmarshaler, src any) error {
	switch src := src.(type) {
	case string:
		return dst.UnmarshalText([]byte(src))
	case []byte:
		return dst.UnmarshalText(src)
	case nil:
		return fmt.Errorf("cannot scan NULL into %T: use pg.Null", dst)
	}
	return fmt.Errorf("cannot scan %T into %T", src, dst)
}
