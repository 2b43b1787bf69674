package emit

import "github.com/pgspecialize/specialize/gen/internal/gocode"

// declareParams gives the parameters shared fields, and returns the way to fill those.
func (q *query) declareParams() (fill func([]Value) []gocode.Field) {
	params := q.plan.Query.Params
	names, nullNames := make([]string, len(params)), make([]string, len(params))
	for i, param := range params {
		names[i] = q.addSharedField(param.Name+" param", goType(param.Type), "")
		v := notNull(param.Type, self.Dot(names[i]))
		if param.Nullable {
			nullNames[i] = q.addSharedField(names[i]+" null", gocode.Name("bool"), "")
			v.null = self.Dot(nullNames[i])
		}
		q.params[param] = v
	}
	return func(values []Value) (fields []gocode.Field) {
		for i, param := range params {
			fields = append(fields, field(names[i], values[i].Code))
			if param.Nullable {
				fields = append(fields, field(nullNames[i], values[i].Null))
			}
		}
		return fields
	}
}
