package builtin

// domainRows enforce a domain's constraints. They take its name, and then the constraint's.
var domainRows = []row{
	{"require_value(anyelement?, text) anyelement", "domain.NotNull", 0},
	{"require_check(anyelement?, bool?, text, text) anyelement", "domain.Check", MayBeNull},
}
