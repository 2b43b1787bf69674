package api

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// claim is the wish of an SQL object, which owner identifies, for a name.
type claim struct{ name, owner string }

// claims settles names. Where owners clash, each gets a suffix made from its
// own identity, so that no name ever passes from one object to another.
type claims map[string]map[string]bool

func (c claims) add(wish claim) {
	if c[wish.name] == nil {
		c[wish.name] = map[string]bool{}
	}
	c[wish.name][wish.owner] = true
}

// settled returns the name for a claim, once all have been added.
func (c claims) settled(wish claim) string {
	if len(c[wish.name]) > 1 {
		return wish.name + "_" + fingerprint(wish.owner)
	}
	return wish.name
}

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:4])
}

// functionName keeps a query's name as it was written, if Go would export that.
func functionName(query *ir.Query) string {
	if token.IsExported(query.Name) {
		return query.Name
	}
	return gocode.Exported(query.Name)
}

func transformName(query *ir.Query) string { return functionName(query) + "Transform" }

// qualified leaves out the default schema.
func qualified(schema, name string) string {
	if schema == "public" {
		return name
	}
	return schema + "." + name
}

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notPlain  = regexp.MustCompile(`[^a-z0-9]+`)
	plainName = regexp.MustCompile(`^\w+$`)
)

// isJSONName reports whether encoding/json accepts a name in a tag.
func isJSONName(name string) bool {
	return name != "" && name != "-" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// fileClaim asks for a lower-case ASCII name with no underscore, which Go could
// take for the start of _test or _linux.
func fileClaim(query *ir.Query) claim {
	name := notPlain.ReplaceAllString(strings.ToLower(wordStart.ReplaceAllString(query.Name, "$1-$2")), "-")
	if len(query.Name) > 80 || !plainName.MatchString(query.Name) {
		name = strings.TrimPrefix(strings.Trim(name[:min(len(name), 80)], "-")+"-"+fingerprint(query.Name), "-")
	}
	return claim{name, query.Name}
}

// fieldsOf names the fields and JSON keys for a query's columns. Columns that
// have the very same SQL name differ only by position, and are numbered.
func fieldsOf(outputs []ir.Output) []gocode.Field {
	wish := func(output ir.Output) claim { return claim{gocode.Exported(output.Name), output.Name} }
	names, keys := claims{}, map[string]bool{}
	for _, output := range outputs {
		names.add(wish(output))
		keys[output.Name] = true
	}
	fields, uses := make([]gocode.Field, len(outputs)), map[string]int{}
	for i, output := range outputs {
		name, key := names.settled(wish(output)), output.Name
		uses[output.Name]++
		if uses[output.Name] > 1 {
			number := "_" + strconv.Itoa(uses[output.Name])
			name, key = name+number, key+number
		}
		if !isJSONName(key) {
			key, fields[i].Comment = name, strconv.Quote(output.Name)
		}
		for key != output.Name && keys[key] {
			key += "_"
		}
		fields[i].Name, fields[i].JSON, keys[key] = name, key, true
	}
	return fields
}
