package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant"
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// body is the query of a function, kept as that of a view that is in no schema.
type body struct {
	view *catalog.Table
	// isText says that the server keeps it as a string, and so looks its names up at each call.
	isText bool
}

// runRoutine applies a statement about a function, an aggregate or an operator.
// One that is not understood is no error, since only a call depends on it.
func (b *builder) runRoutine(statement sqlparse.Statement, name catalog.Name) {
	node, _, err := statement.Parse()
	b.statement = statement
	if err == nil {
		err = b.apply(node)
	}
	if err != nil {
		name = b.newName(name)
		for _, f := range b.catalog.Functions[name] {
			f.Unusable = fmt.Sprintf("a statement about it was not understood (%v)", err)
		}
	}
}

func (b *builder) createFunction(s *pgquery.CreateFunctionStmt) error {
	if s.IsProcedure {
		return nil
	}
	f := &catalog.Function{Name: b.newName(nameOf(s.Funcname)), ReturnsSet: s.ReturnType.GetSetof(), Settings: map[string][]string{}}
	var err error
	f.Inputs, f.Outputs, err = b.parameters(s.Parameters)
	if err != nil {
		return err
	}
	switch {
	case len(f.Outputs) == 1:
		f.Result = f.Outputs[0]
	case len(f.Outputs) > 1 || s.ReturnType == nil:
		f.Result.Pseudo = "record"
	default:
		f.Result, err = b.parameterType(s.ReturnType)
		if err != nil {
			return err
		}
	}
	b.setOptions(f, s.Options)
	if language := cmp.Or(strings.ToLower(optionText(s.Options, "language")), "sql"); language != "sql" {
		f.Unusable = "it is written in " + language + ", and only LANGUAGE sql is inlined"
	} else if err := b.readBody(f, s); err != nil {
		f.Unusable = err.Error()
	}
	declare(b.catalog.Functions, f.Name, f)
	return nil
}

// declare replaces an overload in place, since operators refer to it.
func declare(space catalog.Overloads, name catalog.Name, f *catalog.Function) {
	for _, old := range space[name] {
		if old.SameInputs(f.Inputs) {
			*old = *f
			return
		}
	}
	space[name] = append(space[name], f)
}

func (b *builder) parameters(nodes []*pgquery.Node) (inputs, outputs []catalog.Parameter, _ error) {
	for _, node := range nodes {
		n := node.GetFunctionParameter()
		if n == nil {
			continue
		}
		p, err := b.parameterType(n.ArgType)
		if err != nil {
			return nil, nil, err
		}
		p.Name, p.Variadic = n.Name, n.Mode == pgquery.FunctionParameterMode_FUNC_PARAM_VARIADIC
		if n.Defexpr != nil {
			p.Default = b.syntax(n.Defexpr)
		}
		onlyOut := n.Mode == pgquery.FunctionParameterMode_FUNC_PARAM_OUT || n.Mode == pgquery.FunctionParameterMode_FUNC_PARAM_TABLE
		if !onlyOut {
			inputs = append(inputs, p)
		}
		if onlyOut || n.Mode == pgquery.FunctionParameterMode_FUNC_PARAM_INOUT {
			outputs = append(outputs, p)
		}
	}
	return inputs, outputs, nil
}

// parameterType drops the modifier, as the server does.
func (b *builder) parameterType(name *pgquery.TypeName) (catalog.Parameter, error) {
	written := nameOf(name.Names)
	if name.PctType {
		table := b.lookup(nameOf(name.Names[:len(name.Names)-1]))
		if table == nil || table.Column(written.Name) == nil {
			return catalog.Parameter{}, b.errorAt(name.Location, "the type of column %q is not known", written.Name)
		}
		return catalog.Parameter{Type: table.Column(written.Name).Type.Plain()}, nil
	}
	if cmp.Or(written.Schema, sqltext.Catalog) == sqltext.Catalog && len(name.ArrayBounds) == 0 && builtin.IsPseudo(written.Name) {
		return catalog.Parameter{Pseudo: written.Name}, nil
	}
	if table := b.lookup(written); table != nil && b.pinType(name) == nil && written.Schema == "" {
		if _, isSystem := b.catalog.SystemType("", written.Name); !isSystem {
			name.Names = nameNodes(catalog.Name{Schema: table.Schema, Name: table.Name})
		}
	}
	resolved, _, err := b.resolveType(name, nil)
	return catalog.Parameter{Type: resolved.Type.Plain(), Domain: b.catalog.Domain(name)}, err
}

func (b *builder) setOptions(f *catalog.Function, options []*pgquery.Node) {
	for _, node := range options {
		switch option := node.GetDefElem(); option.GetDefname() {
		case "strict":
			f.Strict = option.Arg.GetBoolean().GetBoolval()
		case "security":
			f.SecurityDefiner = option.Arg.GetBoolean().GetBoolval()
		case "set":
			b.setForCall(f, option.Arg.GetVariableSetStmt())
		}
	}
}

func (b *builder) setForCall(f *catalog.Function, s *pgquery.VariableSetStmt) {
	name := strings.ToLower(s.Name)
	switch s.Kind {
	case pgquery.VariableSetKind_VAR_RESET_ALL:
		clear(f.Settings)
	case pgquery.VariableSetKind_VAR_RESET, pgquery.VariableSetKind_VAR_SET_DEFAULT:
		delete(f.Settings, name)
	case pgquery.VariableSetKind_VAR_SET_CURRENT:
		f.Settings[name] = b.searchPath // the only value that is ever read
	default:
		f.Settings[name] = nil
		for _, arg := range s.Args {
			f.Settings[name] = append(f.Settings[name], stringConstant(arg))
		}
	}
}

// readBody returns why a function's statements are not one SELECT, if they are not.
func (b *builder) readBody(f *catalog.Function, s *pgquery.CreateFunctionStmt) (err error) {
	statements, origin := []*pgquery.Node{s.SqlBody}, b.statement.Pos
	if atomic := s.SqlBody.GetList(); atomic != nil {
		statements = nil
		for _, list := range atomic.Items {
			statements = append(statements, list.GetList().GetItems()...)
		}
	} else if s.SqlBody == nil {
		statements, origin, err = b.parseBody(f, option(s.Options, "as"))
		if err != nil {
			return fmt.Errorf("its body was not understood (%w)", err)
		}
	}
	if len(statements) != 1 {
		return fmt.Errorf("it has %d statements, and only a single SELECT is inlined", len(statements))
	}
	query := statements[0]
	if value := query.GetReturnStmt().GetReturnval(); value != nil {
		query = &pgquery.Node{Node: &pgquery.Node_SelectStmt{SelectStmt: &pgquery.SelectStmt{
			TargetList: []*pgquery.Node{oliphant.MakeResTargetNodeWithVal(value, -1)},
			Op:         pgquery.SetOperation_SETOP_NONE, LimitOption: pgquery.LimitOption_LIMIT_OPTION_DEFAULT,
		}}}
	}
	view := b.newTable(f.Name, origin)
	if s.SqlBody != nil {
		b.defineView(view, query, nil)
	} else {
		view.View = &catalog.View{Query: catalog.Syntax{Node: query, Origin: origin}}
	}
	f.Body, b.bodies[view.View] = view.View, body{view, s.SqlBody == nil}
	return nil
}

// parseBody parses a body in quotes. Its positions are those of the file, unless it has escapes.
func (b *builder) parseBody(f *catalog.Function, as *pgquery.Node) (trees []*pgquery.Node, origin diag.Pos, _ error) {
	text := strings.Join(sqlparse.Names(as.GetList().GetItems()), "")
	for _, statement := range sqlparse.Split(&diag.File{Name: f.Name.String(), Text: text}) {
		if at := strings.Index(b.statement.Text, text); at >= 0 {
			statement.Pos = b.statement.At(at + statement.Pos.Offset)
		}
		tree, pos, err := statement.Parse()
		if err != nil {
			return nil, pos, err
		}
		trees, origin = append(trees, tree), pos
	}
	return trees, origin, nil
}

// settleBodies makes the names in each body mean what they would in a call.
func (b *builder) settleBodies() {
	for _, overloads := range b.catalog.Functions {
		for _, f := range overloads {
			switch kept := b.bodies[f.Body]; {
			case f.Body == nil:
			case !kept.isText:
				b.rebindViews(kept.view, map[*catalog.Table]bool{})
			case f.Settings["search_path"] != nil:
				b.pinNames(f.Body.Query.Node, f.Settings["search_path"])
			}
		}
	}
}

// pinNames gives the names in a tree the schemas that a search path finds them in.
func (b *builder) pinNames(tree *pgquery.Node, path []string) {
	defer func(outer []string) { b.searchPath = outer }(b.searchPath)
	b.setSearchPath(slices.Clone(path))
	eachTable(tree, nil, func(n *pgquery.RangeVar) {
		if table := b.lookup(relationName(n)); table != nil {
			n.Schemaname = table.Schema
		}
	})
	b.syntax(tree)
}

// pinCall writes into a call the schema that the search path finds its function in, if the checker would look elsewhere.
func (b *builder) pinCall(call *pgquery.FuncCall) {
	name := nameOf(call.Funcname)
	if full, ok := find(b, b.catalog.Functions, name); ok && full.Schema != "public" && !builtin.Exists(name.Name) {
		call.Funcname = nameNodes(full)
	}
}
