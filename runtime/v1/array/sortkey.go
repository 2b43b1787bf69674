package array

import (
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// SortKey returns a text array whose bytewise order is that of a under a collation.
func SortKey(env *eval.Env, c *text.Collator, element *codec.Type[string], a string) string {
	keys := NewBuilder(env, text.Type)
	for elements := Elements(element, a); elements.Next(); {
		s, null := elements.Value()
		if element == text.BpcharType {
			s = text.TrimPad(s)
		}
		if element.Fold != nil {
			keys.Add("\x00"+c.Key(element.Fold(s)), null) // as citext.SortKey, so that its own codec may compare it
		} else {
			keys.Add(c.Key(s), null)
		}
	}
	return keys.FinishLike(a)
}
