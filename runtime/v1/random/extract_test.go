package random_test

import (
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/random"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

func TestPartsOfUUIDs(t *testing.T) {
	o := codectest.Start(t)
	o.Exec(t, "SET TimeZone = UTC")
	ids := functest.Of(uuid.Type, "5e8b1f36-77c2-11ee-b962-0242ac120002", "ffffffff-ffff-1fff-bfff-ffffffffffff", "00000009-0000-1000-8000-000000000000",
		"0192f3a4-5b6c-7d8e-9f01-23456789abcd", "ffffffff-ffff-7fff-8fff-ffffffffffff", "0192f3a4-5b6c-7d8e-cf01-23456789abcd", "0192f3a4-5b6c-4d8e-9f01-23456789abcd")
	functest.Check(t, o, "uuid_extract_version(%s)", random.UUIDVersion, functest.Of(arith.Int2Type), ids)
	functest.Check(t, o, "uuid_extract_timestamp(%s)", random.UUIDTime, functest.Of(datetime.TimestampTZType), ids)
}
