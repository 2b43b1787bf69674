package inet_test

import (
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

var addresses = strings.Fields(`10.1.2.3 10.1.2.3/24 10.1.2.0/24 10.1.2.0/23 10.0.0.0/8 0.0.0.0/0 255.255.255.255 10.1.3.0/23
	:: ::/0 ::1 ::2 ::1.2.3.4 ::ffff:1.2.3.4 ::0.0.1.0 2001:DB8::/32 2001:db8::1/64 1:0:0:2:0:0:0:3 1:0:2:3:4:5:6:7 1:0:2:0:3:0:4:5 ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff`)

func TestAgainstServer(t *testing.T) {
	o := codectest.Start(t)
	odd := append(strings.Fields(`10 10.1 10/8 10/16 10.1/23 128 192.168 224 224.1 240 010.1.2.03 1.2.3.4. 1.2./16 1.2.3.4.5 256.1.1.1 1..2 1.2.3.4/
		1.2.3.4/33 1.2.3.0/024 1.2.3.4/+8 0x0a01 0xa/4 0x /8 ::/129 ::/00 1::2::3 fe80::1%eth0 1:2:3:4:5:6:7:: 12345:: 1:2 x`), "", " 1.2.3.4")
	codectest.CheckType(t, o, inet.Type, "inet", append(odd, addresses...)...)
	codectest.CheckType(t, o, inet.CIDRType, "cidr", append(odd, addresses...)...)

	values, networks := functest.Of(inet.Type, addresses...), functest.Of(inet.CIDRType, "10.1.2.3", "10.1/16", "::1")
	ints, texts := functest.Of(arith.Int4Type, "-2", "-1", "0", "9", "33", "129"), functest.Of(text.Type)
	for operator, f := range map[string]func(a, b inet.Value) bool{
		"<<": inet.Within, "<<=": inet.WithinOrEquals, ">>": inet.Contains, ">>=": inet.ContainsOrEquals, "&&": inet.Overlaps,
	} {
		functest.Check(t, o, "%s "+operator+" %s", f, functest.Of(arith.BoolType), values, values)
	}
	offsets := functest.Of(arith.Int8Type, "0", "1", "-1", "256", "-167838211", "4294967296", "9223372036854775807", "-9223372036854775808")
	for name, f := range map[string]func(inet.Value) inet.Value{"~": inet.Not, "netmask": inet.Netmask, "hostmask": inet.Hostmask, "broadcast": inet.Broadcast} {
		functest.Check(t, o, name+"(%s)", f, values, values)
	}
	functest.Check(t, o, "%s & %s", inet.And, values, values, values)
	functest.Check(t, o, "%s | %s", inet.Or, values, values, values)
	functest.Check(t, o, "%s + %s", inet.Plus, values, values, offsets)
	functest.Check(t, o, "%s - %s", inet.Minus, values, values, offsets)
	functest.Check(t, o, "%s - %s", inet.Sub, offsets, values, values)
	functest.Check(t, o, "inet_merge(%s, %s)", inet.Merge, networks, values, values)
	functest.Check(t, o, "abbrev(%s)", inet.Abbreviate, texts, values)
	functest.Check(t, o, "abbrev(set_masklen(%s, %s)::cidr)", func(env *eval.Env, v inet.Value, bits int32) string {
		return inet.AbbreviateCIDR(env, inet.Network(inet.SetMaskLen(v, bits)))
	}, texts, values, functest.Of(arith.Int4Type, "0", "1", "8", "9", "17", "32", "48", "96", "112", "120", "128"))
	functest.Check(t, o, "host(%s)", inet.Host, texts, values)
	functest.Check(t, o, "%s::text", inet.Text, texts, values)
	functest.Check(t, o, "%s::text", inet.Value.String, texts, networks)
	functest.Check(t, o, "masklen(%s)", inet.MaskLen, ints, values)
	functest.Check(t, o, "family(%s)", inet.Family, ints, values)
	functest.Check(t, o, "network(%s)", inet.Network, networks, values)
	functest.Check(t, o, "%s::inet", inet.FromCIDR, values, networks)
	functest.Check(t, o, "set_masklen(%s, %s)", inet.SetMaskLen, values, values, ints)
	functest.Check(t, o, "set_masklen(%s, %s)", inet.SetCIDRMaskLen, networks, networks, ints)
}

func FuzzInet(f *testing.F) {
	f.Add("10.1/16")
	f.Add("\x02\x18\x00\x04\x0a\x01\x02\x00")
	f.Fuzz(func(t *testing.T, input string) {
		env := new(eval.Env)
		for _, read := range []func() inet.Value{
			func() inet.Value { return inet.Type.Parse(env, input, codec.NoModifier) },
			func() inet.Value { return inet.CIDRType.Parse(env, input, codec.NoModifier) },
			func() inet.Value { return inet.CIDRType.Receive(env, input, codec.NoModifier) },
			func() inet.Value { return inet.Type.Load(env, input) },
		} {
			if v, err := fault.Try(read); err == nil && inet.Type.Compare(v, inet.Type.Parse(env, v.String(), codec.NoModifier)) != 0 {
				t.Errorf("%s does not read back", v)
			}
		}
	})
}
