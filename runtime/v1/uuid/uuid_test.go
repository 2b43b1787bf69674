package uuid_test

import (
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

const standard = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"

func TestAgainstServer(t *testing.T) {
	codectest.CheckType(t, codectest.Start(t), uuid.Type, "uuid", standard, "{"+standard+"}", "{"+standard, standard+"}", standard+"-",
		" "+standard, "-"+standard, standard[1:], standard+"0", "g"+standard[1:], "", "{", "00000000000000000000000000000000",
		"FFEE-BC99-9C0B-4EF8-BB6D-6BB9-BD38-0A11", "a0-eebc999c0b4ef8bb6d6bb9bd380a11", "a0eebc99--9c0b4ef8bb6d6bb9bd380a11")
}

func FuzzParse(f *testing.F) {
	f.Add(standard)
	f.Fuzz(func(t *testing.T, text string) {
		var v, again uuid.Value
		if v.Scan(text) == nil && (again.Scan(v.String()) != nil || again != v) {
			t.Errorf("%s does not read back", v)
		}
	})
}
