package prune

import (
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// regionKind says which values of the key's first column a region holds.
type regionKind uint8

const (
	unknown  regionKind = iota // any, and NULL
	null                       // NULL alone
	point                      // from, which a list names
	unlisted                   // those that no list names
	span                       // from up to to
	gap                        // from up to the next span
	residue                    // those with the partition's hash remainder
)

type region struct {
	partition *table.Relation
	kind      regionKind
	from, to  table.BoundValue
	closed    bool // whether a span holds to itself
}

// level is one partitioned table. Each partition's regions are together.
type level struct {
	env     *eval.Env
	column  table.Column // the first of the key; unnamed if it cannot be pruned by
	regions []region
	inUTF8  bool // the server is known to have hashed text in that encoding
}

func newLevel(env *eval.Env, parent *table.Relation) *level {
	l := &level{env: env, inUTF8: env.Encoding == eval.UTF8 && !parent.Key.EncodingUnknown}
	for _, column := range parent.Columns {
		if len(parent.Key.Columns) > 0 && column.Name == parent.Key.Columns[0] {
			l.column = column
		}
	}
	for _, child := range parent.Children {
		for _, r := range regionsOf(parent, child.Bound) {
			r.partition = child
			l.regions = append(l.regions, r)
		}
	}
	return l
}

func regionsOf(parent *table.Relation, bound *table.Bound) []region {
	strategy, single := parent.Key.Strategy, len(parent.Key.Columns) == 1
	switch {
	case bound == nil:
	case bound.Default && strategy == table.ByList:
		return unlistedRegions(parent.Children)
	case bound.Default && strategy == table.ByRange && single:
		return gapRegions(parent.Children)
	case strategy == table.ByList && len(bound.In) > 0:
		regions := make([]region, len(bound.In))
		for i, value := range bound.In {
			regions[i] = (region{kind: point, from: value})
			if isNullValue(value) {
				regions[i].kind = null
			}
		}
		return regions
	case strategy == table.ByRange && len(bound.From) > 0 && len(bound.To) > 0:
		closed := len(bound.To) > 1 && bound.To[1].Kind != table.MinValue
		return []region{{kind: span, from: bound.From[0], to: bound.To[0], closed: closed}}
	case strategy == table.ByHash && single && bound.Modulus > 0:
		return []region{{kind: residue}}
	}
	return []region{{kind: unknown}}
}

func isNullValue(value table.BoundValue) bool { return value.Kind == table.Null }

func unlistedRegions(siblings []*table.Relation) []region {
	for _, sibling := range siblings {
		if sibling.Bound != nil && slices.ContainsFunc(sibling.Bound.In, isNullValue) {
			return []region{{kind: unlisted}}
		}
	}
	return []region{{kind: unlisted}, {kind: null}}
}

// gapRegions names each gap by its start, which takes no knowledge of the type.
func gapRegions(siblings []*table.Relation) []region {
	regions := []region{{kind: null}, {kind: gap, from: table.BoundValue{Kind: table.MinValue}}}
	for _, sibling := range siblings {
		if bound := sibling.Bound; bound != nil && len(bound.To) > 0 {
			regions = append(regions, region{kind: gap, from: bound.To[0]})
		}
	}
	return regions
}

func (l *level) isKeyedBy(column string) bool { return column != "" && column == l.column.Name }

func isInteger(typeName string) bool {
	return typeName == "int2" || typeName == "int4" || typeName == "int8"
}

func isText(typeName string) bool { return typeName == "text" || typeName == "varchar" }

// hashesAs reports whether the key's values are those of a type, hashes included.
func (l *level) hashesAs(typ *codec.Info) bool {
	key := l.column.Type
	return key == typ.Name || isInteger(key) && isInteger(typ.Name) || isText(key) && isText(typ.Name)
}

// comparesAs reports whether the key's values keep their order and stay apart
// when read as a type. A real does not as double precision, for one: the text
// of its bound means another number.
func (l *level) comparesAs(typ *codec.Info) bool {
	key := l.column.Type
	return l.hashesAs(typ) || isInteger(key) && typ.Name == "numeric" || key == "date" && typ.Name == "timestamp"
}
