package printed

import (
	"cmp"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// XMLType is xml. A value is its stored text, which is also its cast to text.
var XMLType = held.AsText(typeinfo.Of(sqltype.XML), codec.Type[string]{
	Append:  appendXML,
	Receive: func(env *eval.Env, field string, _ int32) string { return chars.Receive(env, field) },
	Load:    (*eval.Env).Decode,
})

// appendXML drops the encoding from a declaration, and the whole of it if the rest goes without saying.
func appendXML(_ *eval.Env, dst []byte, v string) []byte {
	declaration, body := "", v
	if len(v) > 5 && strings.HasPrefix(v, "<?xml") && chars.IsSpace(v[5]) {
		declaration, body, _ = strings.Cut(v, "?>")
	}
	version, standalone := cmp.Or(attribute(declaration, "version"), "1.0"), attribute(declaration, "standalone")
	if version == "1.0" && standalone == "" {
		return append(dst, strings.TrimPrefix(body, "\n")...)
	}
	dst = append(dst, `<?xml version="`+version+`"`...)
	if standalone != "" {
		dst = append(dst, ` standalone="`+standalone+`"`...)
	}
	return append(append(dst, "?>"...), body...)
}

func attribute(declaration, name string) string {
	_, rest, _ := strings.Cut(declaration, name)
	rest = strings.TrimLeft(rest, "="+numtext.Spaces)
	if rest == "" {
		return ""
	}
	value, _, _ := strings.Cut(rest[1:], rest[:1])
	return value
}
