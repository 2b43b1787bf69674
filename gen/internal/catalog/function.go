package catalog

import (
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Function is a function or an aggregate that DDL declared.
type Function struct {
	Name    Name
	Inputs  []Parameter
	Outputs []Parameter // OUT, INOUT and TABLE parameters
	Result  Parameter   // has a name if it is the only output, and is record if there are several

	IsAggregate, ReturnsSet, Strict, SecurityDefiner bool

	Body *View
	// Settings are those that a call changes, by name.
	Settings map[string][]string
	// Unusable says why it cannot be inlined, if it cannot.
	Unusable string
}

// Parameter is an input or output of a function.
type Parameter struct {
	Name string
	Type sqltype.Type
	// Pseudo names a type that no value has, such as anyelement or record. Type is then not set.
	Pseudo   string
	Domain   *UserType
	Variadic bool
	Default  *Syntax
}

// SameInputs reports whether two functions of one name are the same overload.
func (f *Function) SameInputs(inputs []Parameter) bool {
	return slices.EqualFunc(f.Inputs, inputs, func(a, b Parameter) bool {
		return a.Type == b.Type && a.Pseudo == b.Pseudo && a.Domain == b.Domain
	})
}

// Overloads holds the functions, or the operators, of each name.
type Overloads = Namespace[[]*Function]

// Visible returns the overloads that a name may mean, a list for each schema in the order of searching.
// Without a schema those are the search path and public.
func (c *Catalog) Visible(space Overloads, schema, name string) (lists [][]*Function) {
	schemas := []string{schema}
	if schema == "" {
		schemas = slices.Clone(c.SearchPath)
		if !slices.Contains(schemas, "public") {
			schemas = append(schemas, "public")
		}
	}
	for _, schema := range schemas {
		if list := space[Name{Schema: schema, Name: name}]; len(list) > 0 {
			lists = append(lists, list)
		}
	}
	return lists
}
