package bytea_test

import (
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/digest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func TestAgainstServer(t *testing.T) {
	o := codectest.Start(t)
	valid := []string{"", `\x`, `\x00ff5C`, `\x 61 62`, `a\\b\000\377`, "é", strings.Repeat("x", 57), strings.Repeat("y", 120)}
	codectest.CheckType(t, o, bytea.Type, "bytea", append([]string{`\x0`, `\x6 1`, `\xé`, `\X00`, `\`, `\400`, `\01`}, valid...)...)

	values, formats := functest.Of(bytea.Type, valid...), functest.Of(text.Type, "hex", "BASE64", "escape", "rot13")
	ints := functest.Of(arith.Int4Type, "-2147483648", "-1", "0", "1", "2", "9", "2147483647")
	encoded := functest.Of(text.Type, "", "00 ff", "YQ==", "YWI=", "YW\nJj", "YQ", "YQ=", "Y===", "=", "YQ==YWJj", "YWI=YQ==", "YQ=a", "é", `\001\\`)
	encodings := functest.Of(text.NameType, "UTF8", "utf-8", "LATIN1")
	functest.Check(t, o, "encode(%s, %s)", bytea.Encode, formats, values, formats)
	functest.Check(t, o, "decode(%s, %s)", bytea.Decode, values, encoded, formats)
	functest.Check(t, o, "length(%s)", bytea.Length, ints, values)
	functest.Check(t, o, "position(%[2]s IN %[1]s)", bytea.Position, ints, values, functest.Of(bytea.Type, "", "b", `\xff`))
	functest.Check(t, o, "substr(%s, %s)", bytea.SubstringFrom, values, values, ints)
	functest.Check(t, o, "substr(%s, %s, %s)", bytea.Substring, values, values, ints, ints)
	functest.Check(t, o, "get_byte(%s, %s)", bytea.GetByte, ints, values, ints)
	few, small := functest.Of(bytea.Type, "", "aé", `\x00ff61`), functest.Of(arith.Int8Type, "-1", "0", "9", "23", "24")
	functest.Check(t, o, "btrim(%s, %s)", bytea.Trim, values, values, few)
	functest.Check(t, o, "overlay(%s PLACING %s FROM %s FOR %s)", bytea.OverlayFor, values, few, few, ints, ints)
	functest.Check(t, o, "set_byte(%s, %s, %s)", bytea.SetByte, values, few, ints, ints)
	functest.Check(t, o, "set_bit(%s, %s, %s)", bytea.SetBit, values, few, small, ints)
	functest.Check(t, o, "%s::int2", bytea.ToInt2, functest.Of(arith.Int2Type), values)
	functest.Check(t, o, "%s::bytea", bytea.FromInt[int32], values, ints)
	functest.Check(t, o, "%s LIKE %s", text.LikeBytes, functest.Of(arith.BoolType), few, functest.Of(bytea.Type, "a_", "a__", `%\377_`))
	functest.Check(t, o, "md5(%s)", digest.MD5, formats, values)
	functest.Check(t, o, "sha256(%s)", digest.SHA256, values, values)
	functest.Check(t, o, "convert_from(%s, %s)", bytea.ConvertFrom, formats, values, encodings)
	functest.Check(t, o, "convert_to(%s, %s)", bytea.ConvertTo, values, functest.Of(text.Type, "é", "ż"), encodings)
}

func FuzzDecode(f *testing.F) {
	f.Add(`YQ==\001`)
	f.Fuzz(func(t *testing.T, input string) {
		env := new(eval.Env)
		for _, format := range []string{"hex", "base64", "escape"} {
			_ = fault.Catch(func() { bytea.Decode(env, input, format) })
			if got := bytea.Decode(env, bytea.Encode(env, input, format), format); got != input {
				t.Errorf("%s gives back %q", format, got)
			}
		}
	})
}
