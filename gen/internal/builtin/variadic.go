package builtin

var variadicRows = []row{
	{"printed(anyelement) text", "text.Printed", UsesEnv | UsesElement},
	{"printed(text) text", "", NeverFails},
	{"printed(bpchar) text", "", NeverFails},
	{"printed(varchar) text", "", NeverFails},
	{"blank(anyelement) text", "text.Blank", NeverFails},
	{"blank(text) text", "", NeverFails},

	{"concat(variadic any/printed) text", "text.ConcatAll", UsesEnv},
	{"concat_ws(text, variadic any/printed) text", "text.ConcatWith", UsesEnv},
	{"format(text) text", "text.Format", UsesEnv},
	{"format(text, variadic any/printed?) text", "text.Format", UsesEnv},
	{"num_nulls(variadic any/blank) int4", "text.CountNulls", NeverFails},
	{"num_nonnulls(variadic any/blank) int4", "text.CountValues", NeverFails},
	{"is_valid_input(text, int4, anyelement?) bool", "text.IsValidInput", UsesEnv | UsesElement},
	{"quote_ident(text) text", "text.QuoteIdent", NeverFails},
	{"quote_nullable(text?) text", "text.QuoteNullable", UsesEnv},
}

var validInputRows = spell("pg_input_is_valid", "(text, text) bool")
