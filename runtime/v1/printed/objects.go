package printed

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// The types that stand for an object in the database, and print as its name.
var (
	RegclassType      = objectType(sqltype.Regclass)
	RegcollationType  = objectType(sqltype.Regcollation)
	RegconfigType     = objectType(sqltype.Regconfig)
	RegdictionaryType = objectType(sqltype.Regdictionary)
	RegnamespaceType  = objectType(sqltype.Regnamespace)
	RegoperType       = objectType(sqltype.Regoper)
	RegoperatorType   = objectType(sqltype.Regoperator)
	RegprocType       = objectType(sqltype.Regproc)
	RegprocedureType  = objectType(sqltype.Regprocedure)
	RegroleType       = objectType(sqltype.Regrole)
	RegtypeType       = objectType(sqltype.Regtype)
)

func objectType(kind sqltype.Kind) *codec.Type[string] {
	info := typeinfo.Of(kind)
	return held.AsText(info, codec.Type[string]{
		Parse:   func(_ *eval.Env, text string, _ int32) string { return withoutPublic(text) },
		Append:  appendText,
		Receive: notReceived(info.Name),
		Load: func(env *eval.Env, datum string) string {
			held.Require(len(datum) == 4, info.Name)
			return env.Objects.ObjectName(info.Name, stored.Word(datum, 0))
		},
		Compare: func(a, b string) int { return strings.Compare(Text(a), Text(b)) },
		Hash:    hashing.String,
	})
}

// withoutPublic gives the names in a text as the default search path would. Dumps qualify them all.
func withoutPublic(text string) string {
	const public = "public."
	for i, quoted := 0, false; i < len(text); i++ {
		if !quoted && (i == 0 || text[i-1] == '(' || text[i-1] == ',') && strings.HasPrefix(text[i:], public) && len(text) > i+len(public) {
			text = text[:i] + text[i+len(public):]
		}
		quoted = quoted != (text[i] == '"')
	}
	return text
}

// ACLItemType is aclitem. It is stored as the grantee, the grantor, and then bits:
// half for the privileges, and half for the right to grant each.
var ACLItemType = held.AsText(typeinfo.Of(sqltype.ACLItem), codec.Type[string]{
	Append:  appendText,
	Receive: notReceived("aclitem"),
	Load:    loadACLItem,
	InHeap: func(env *eval.Env) (length int16, align uint8) {
		if env.Objects.MajorVersion() < 16 {
			return 12, 4
		}
		return 16, 8
	},
	Compare: func(a, b string) int { return strings.Compare(Text(a), Text(b)) },
	Hash:    hashing.String,
})

func loadACLItem(env *eval.Env, datum string) string {
	held.Require(len(datum) == 12 || len(datum) == 16, "aclitem")
	role := func(oid uint32) string {
		name := env.Objects.ObjectName("aclitem", oid)
		if strings.ContainsFunc(name, func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }) {
			return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
		return name
	}
	b := env.Buffer()
	if grantee := stored.Word(datum, 0); grantee != 0 { // zero is PUBLIC
		b = append(b, role(grantee)...)
	}
	b = append(b, '=')
	granted, grantable := datum[8:], datum[8+(len(datum)-8)/2:]
	for i, letter := range []byte("arwdDxtXUCTcsAm") {
		if granted[i/8]>>(i%8)&1 != 0 {
			b = append(b, letter)
		}
		if grantable[i/8]>>(i%8)&1 != 0 {
			b = append(b, '*')
		}
	}
	return env.Keep(append(append(b, '/'), role(stored.Word(datum, 4))...))
}
