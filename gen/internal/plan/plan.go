package plan

import (
	"cmp"
	"fmt"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/seen"
)

// Plan is how one query runs.
type Plan struct {
	Query   *ir.Query
	Options Options
	Root    Node
	Output  []*ir.Column // parallel to Query.Output
	Choices []*Choice
	// Ignored says, for each forced choice that was not obeyed, why not.
	Ignored []string
	// BlockSize is the bytes in an arena's block. Zero derives it from the memory budget.
	BlockSize int

	nullable    columnSet
	searches    map[string]Search // by the Key of an In
	definitions map[*ir.Column]*ir.Expr
	scalings    map[*ir.Expr]*Scaling
	ranges      map[[2]*ir.Expr]bool
	rows        map[Node]float64  // estimates
	notes       map[Node][]remark // what was derived or dropped, for String
	tables      map[*ir.Column]string
	watches     map[Node]string
}

// builder holds what planning one query needs and its plan does not.
type builder struct {
	*Plan
	seen   seen.Data         // as much as was chosen
	shares map[*Join]float64 // of probe rows that were seen to match
	steps  map[string]bool
	// origins holds the expression that a column copies, for estimates.
	origins   map[*ir.Column]*ir.Expr
	scans     map[*ir.Column]*Scan
	scanSteps map[ir.Node]string
	stores    map[*ir.With]*Materialize
	// These three are for narrowings.
	readers, narrowed map[*ir.Column][]*ir.Expr
	narrowable        map[*Materialize]bool
	reached           map[*Scan]float64 // the most rows of a dimension that other tables refer to
	first             []*Materialize    // filled before anything else
	rounds            []*round          // outermost first
	limits            int               // how many are above the node being planned
}

// Build plans a query, which it leaves unchanged. Its error is a *diag.Error.
func Build(query *ir.Query, options Options) (*Plan, error) {
	b := newBuilder(query, options)
	if err := b.lowerQuery(); err != nil {
		return nil, err
	}
	if narrowed := b.narrowings(); len(narrowed) > 0 {
		b = newBuilder(query, options)
		b.narrowed = narrowed
		if err := b.lowerQuery(); err != nil {
			return nil, err
		}
	}
	carry(&b.Root, setOf(b.Output))
	if options.Shards > 0 {
		b.distribute()
		carry(&b.Root, setOf(b.Output))
	}
	b.findNullable(b.Root)
	b.roundDateBounds()
	b.chooseAlgorithms()
	b.represent()
	b.reportUnknown()
	return b.Plan, nil
}

func newBuilder(query *ir.Query, options Options) *builder {
	p := &Plan{
		Query: query, Options: options, nullable: columnSet{}, searches: map[string]Search{},
		definitions: map[*ir.Column]*ir.Expr{}, scalings: map[*ir.Expr]*Scaling{}, ranges: map[[2]*ir.Expr]bool{},
		rows: map[Node]float64{}, notes: map[Node][]remark{}, tables: map[*ir.Column]string{}, watches: map[Node]string{},
	}
	p.Output = mapped(query.Output, func(o ir.Output) *ir.Column { return o.Column })
	b := &builder{
		Plan: p, steps: map[string]bool{},
		origins: map[*ir.Column]*ir.Expr{}, scans: map[*ir.Column]*Scan{}, scanSteps: map[ir.Node]string{},
		stores: map[*ir.With]*Materialize{}, shares: map[*Join]float64{}, reached: map[*Scan]float64{},
		readers: map[*ir.Column][]*ir.Expr{}, narrowable: map[*Materialize]bool{},
	}

	b.chooseData()
	return b
}

func (b *builder) lowerQuery() error {
	shared, err := sharedQueries(b.Query.Root)
	if err != nil {
		return err
	}
	root, shared := prune(b.Query.Root, b.Output, shared)
	for _, w := range shared {
		// The server computes every row, so it must not show that some are left out.
		narrowable := !hasNode(w.Root, hasSensitiveSlot)
		tree, err := unnest(w.Root)
		if err != nil {
			return err
		}
		b.store(w, tree, true)
		b.narrowable[b.stores[w]] = narrowable
	}
	tree, err := unnest(root)
	if err != nil {
		return err
	}
	b.Root = b.piped(b.gathered(b.lower(tree, nil, true)))
	b.Root = b.beforeAll(b.first, b.Root)
	if !b.Options.Watching {
		b.shareScans()
	}
	return nil
}

// step returns an unused name for an operator.
func (b *builder) step(name string) string {
	name = b.nextStep(name)
	b.steps[choicePrefix(name)] = true
	return name
}

// nextStep returns the name that step will.
func (b *builder) nextStep(name string) string {
	name = cmp.Or(name, "rows")
	unique := name
	for n := 2; b.steps[choicePrefix(unique)]; n++ {
		unique = fmt.Sprint(name, " ", n)
	}
	return unique
}

// sized records how many rows a node is expected to make.
func (b *builder) sized(n Node, rows float64) Node {
	b.rows[n] = min(max(rows, 1), maxRows)
	return n
}

// remark says what became of an expression.
type remark struct {
	label string
	expr  *ir.Expr
}

func (b *builder) note(n Node, label string, e *ir.Expr) {
	b.notes[n] = append(b.notes[n], remark{label, e})
}
