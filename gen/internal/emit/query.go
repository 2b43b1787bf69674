package emit

import (
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Value is a result column in generated code's own representation. Null is
// gocode.False if it cannot be NULL. Strings are borrowed.
type Value struct{ Code, Null gocode.Expr }

// Consumer says what becomes of a query's rows.
type Consumer struct {
	Field gocode.Field // for the query's struct, to reach the caller by
	Row   func(b *gocode.Block, env, field gocode.Expr, values []Value)
	// Prints says that the field is a *program.Output, so that workers may each take rows.
	Prints bool
}

// Query is the way into an emitted query.
type Query struct {
	Needs gocode.Expr // a *engine.Needs
	// Run emits the statements that run it.
	Run func(b *gocode.Block, run, field gocode.Expr, params []Value)
}

// The receivers and parameters that generated methods always name alike.
var (
	shared    = gocode.Name("q") // the query's struct
	self      = gocode.Name("p") // a worker's struct, which embeds it
	running   = gocode.Name("r") // *engine.Run
	worker    = gocode.Name("w") // *engine.Worker
	workerEnv = self.Dot("env")

	runParam    = field("r", gocode.Runtime("*engine.Run"))
	workerParam = field("w", gocode.Runtime("*engine.Worker"))
)

// query emits one query: a struct of what its workers share, a struct for each
// worker, a method of that for each pipeline, and execute, which runs them.
type query struct {
	*Package
	file   *gocode.File
	plan   *plan.Plan
	prefix string

	sharedType, workerType *gocode.Struct
	members                gocode.Names   // of both, since one embeds the other
	workerFields           []gocode.Field // what newWorker sets
	starts                 []func(*gocode.Block)
	preparations           []func(*scope)

	keys       map[*ir.Expr]string
	params     map[*ir.Param]value
	constants  map[string]value
	roles      map[*ir.Expr]string // what to name an expression, if it is hoisted
	collators  map[string]gocode.Expr
	joins      map[*plan.Join]gocode.Expr // each one's field in a worker
	limits     map[*plan.Limit]string
	stored     map[*plan.Materialize]storedRows
	recursions map[*plan.Recursive]*recursion
	rowKeys    map[sqltype.Type]string
	seen       map[*plan.Join][]seenKey // parallel to each one's keys
	sets       map[string]string        // fields, by their search and values

	delivery           delivery
	scans              []gocode.Expr
	operators, gathers int
}

// Query emits a plan into file, with declarations whose names start with name.
// Of a plan for a fleet, it emits only the reading of the last Stage's rows.
func (p *Package) Query(file *gocode.File, name string, pl *plan.Plan, consumer Consumer) *Query {
	q := p.newQuery(file, name, pl, "Its plan is:\n\n"+indented(pl.String()))
	consumerField := q.addSharedField(consumer.Field.Name, consumer.Field.Value, "")
	rowField := q.planDelivery(consumer, consumerField)
	return q.emit(consumerField, func(b *gocode.Block) {
		q.produce(b, pl.Root, func(s *scope) {
			var values []Value
			for _, v := range s.boundValues(ir.Refs(pl.Output)) {
				values = append(values, Value{v.code, v.null})
			}
			consumer.Row(s.b, workerEnv, rowField, values)
		})
	})
}

func (p *Package) newQuery(file *gocode.File, name string, pl *plan.Plan, doc string) *query {
	q := &query{
		Package: p, file: file, plan: pl, prefix: name,
		keys: map[*ir.Expr]string{}, rowKeys: map[sqltype.Type]string{}, params: map[*ir.Param]value{},
		constants: map[string]value{}, roles: map[*ir.Expr]string{}, collators: map[string]gocode.Expr{},
		joins: map[*plan.Join]gocode.Expr{}, limits: map[*plan.Limit]string{}, stored: map[*plan.Materialize]storedRows{},
		recursions: map[*plan.Recursive]*recursion{}, seen: map[*plan.Join][]seenKey{}, sets: map[string]string{},
	}
	sharedName, workerName := q.typeName("query"), q.typeName("worker")
	q.sharedType = file.Struct(sharedName+" is what the workers of one run share. "+doc, sharedName)
	q.workerType = file.Struct(workerName+" is one goroutine's part in a pipeline.", workerName)
	q.workerType.Add(gocode.Field{Value: q.sharedType.Type.Pointer()})
	q.workerFields = []gocode.Field{field(sharedName, shared)}
	q.members.Reserve(sharedName, "execute", "start", "prepare", "newWorker")
	q.addWorkerField("env", gocode.Runtime("*eval.Env"), worker.Dot("Env"))
	return q
}

// emit emits execute, which runs pipelines, and all that those need. A stage has no consumer's field.
func (q *query) emit(consumerField string, pipelines func(*gocode.Block)) *Query {
	paramFields := q.declareParams()
	q.sharedMethod("execute runs the pipelines in turn.", "execute", takes(runParam), func(b *gocode.Block) {
		b.Do(shared.Method("start", running))
		pipelines(b)
	})
	q.emitSetUp()
	return &Query{q.emitNeeds(), func(b *gocode.Block, run, consumerValue gocode.Expr, params []Value) {
		var fields []gocode.Field
		if consumerField != "" {
			fields = append(fields, field(consumerField, consumerValue))
		}
		b.Do(b.Define("query", q.sharedType.Type.Literal(append(fields, paramFields(params)...)...).Address()).Method("execute", run))
	}}
}

// emitSetUp comes last, when all that the pipelines need is known.
func (q *query) emitSetUp() {
	q.sharedMethod("start readies the operators and the constants.", "start", takes(runParam), func(b *gocode.Block) {
		for _, start := range q.starts {
			start(b)
		}
		if len(q.preparations) > 0 {
			b.Do(leader().Method("prepare"))
		}
	})
	if len(q.preparations) > 0 {
		q.workerMethod("prepare computes what is the same for every row.", "prepare", takes(), func(s *scope) {
			s.inline = true
			for _, prepare := range q.preparations {
				prepare(s)
			}
		})
	}
	q.sharedMethod("", "newWorker", returning(takes(workerParam), q.workerType.Type.Pointer()), func(b *gocode.Block) {
		b.Return(q.workerType.Type.TallLiteral(q.workerFields...).Address())
	})
}

func (q *query) emitNeeds() gocode.Expr {
	fields := []gocode.Field{field("Name", gocode.String(q.plan.Query.Name))}
	if len(q.scans) > 0 {
		fields = append(fields, field("Scans", gocode.Runtime("*engine.Scan").Slice().Literal(gocode.Items(q.scans...)...)))
	}
	fields = append(fields, field("Operators", gocode.Int(q.operators)), field("Gathers", gocode.Int(q.gathers)))
	if q.plan.BlockSize > 0 {
		fields = append(fields, field("BlockSize", gocode.Int(q.plan.BlockSize)))
	}
	var reads, warnings []gocode.Expr
	for _, read := range q.plan.Query.ViewReads {
		reads = append(reads, gocode.Expr{}.Literal(field("View", tableName(read.View)), field("Table", tableName(read.Table))))
	}
	if reads != nil {
		fields = append(fields, field("ViewReads", gocode.Runtime("engine.ViewRead").Slice().TallLiteral(gocode.Items(reads...)...)))
	}
	for _, warning := range q.plan.Query.Warnings {
		warnings = append(warnings, gocode.String(warning))
	}
	if warnings != nil {
		fields = append(fields, field("Warnings", gocode.Name("string").Slice().TallLiteral(gocode.Items(warnings...)...)))
	}
	name := q.typeName("needs")
	q.file.Var("", name, gocode.Runtime("engine.Needs").TallLiteral(fields...).Address())
	return gocode.Name(name)
}

// typeName returns a new package-level name.
func (q *query) typeName(hint string) string {
	return q.file.Names.Unique(q.prefix + gocode.Exported(hint))
}

// member returns a new name for a field or a method.
func (q *query) member(hint string) string { return q.members.Unique(gocode.Unexported(hint)) }

func (q *query) addSharedField(hint string, typ gocode.Expr, comment string) string {
	return q.sharedType.Add(gocode.Field{Name: q.member(hint), Value: typ, Comment: comment})
}

// addWorkerField adds a field that newWorker sets, if initial exists.
func (q *query) addWorkerField(hint string, typ, initial gocode.Expr) gocode.Expr {
	name := q.workerType.Add(field(q.member(hint), typ))
	if initial.Exists() {
		q.workerFields = append(q.workerFields, field(name, initial))
	}
	return self.Dot(name)
}

// addOperator adds an operator to the query, and its part to each worker.
func (q *query) addOperator(step string, typ gocode.Expr, partType string, startArgs func(*gocode.Block) []gocode.Expr) (operator, part gocode.Expr) {
	operator = shared.Dot(q.addSharedField(step, typ, ""))
	q.starts = append(q.starts, func(b *gocode.Block) {
		b.Do(operator.Method("Start", append([]gocode.Expr{running}, startArgs(b)...)...))
	})
	return operator, q.addWorkerField(step+" part", gocode.Runtime(partType), operator.Method("Part", worker))
}

func (q *query) sharedMethod(doc, name string, signature gocode.Signature, body func(*gocode.Block)) {
	q.file.Method(doc, field("q", q.sharedType.Type.Pointer()), name, signature, body)
}

func (q *query) workerMethod(doc, name string, signature gocode.Signature, body func(*scope)) {
	q.file.Method(doc, field("p", q.workerType.Type.Pointer()), name, signature, func(b *gocode.Block) {
		body(&scope{query: q, b: b, env: workerEnv, skip: func(b *gocode.Block) { b.Return() }})
	})
}

// leader returns a new worker for the goroutine that holds the Run.
func leader() gocode.Expr {
	return shared.Method("newWorker", running.Method("NewWorker", gocode.Int(0)))
}

// forEachWorker returns a function that binds a method to a new worker.
func forEachWorker(b *gocode.Block, method string, signature gocode.Signature) gocode.Expr {
	return b.Func(returning(takes(workerParam), signature.Type()), func(b *gocode.Block) {
		b.Return(shared.Method("newWorker", worker).Dot(method))
	})
}

func (q *query) collator(c catalog.Collation) gocode.Expr {
	if _, ok := q.collators[c.Locale]; !ok {
		q.collators[c.Locale] = q.addWorkerField("collator "+c.Locale, gocode.Runtime("*text.Collator"),
			call("text.NewCollator", worker.Dot("Env"), gocode.String(c.Locale)))
	}
	return q.collators[c.Locale]
}

func (q *query) key(e *ir.Expr) string {
	if _, ok := q.keys[e]; !ok {
		q.keys[e] = e.Key()
	}
	return q.keys[e]
}

func indented(text string) string {
	return "\t" + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n\t")
}
