package api

import (
	"github.com/pgspecialize/specialize/gen/internal/emit"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// stagedQuery declares a function for each stage of a plan for a fleet, and returns their *fleet.Query.
func (w *writer) stagedQuery(file *gocode.File, pl *plan.Plan) gocode.Expr {
	var entries []gocode.Expr
	for _, stage := range pl.Stages() {
		var scans, keyed, side []gocode.Expr
		for _, scan := range stage.Scans {
			scans = append(scans, gocode.Expr{}.Literal(
				gocode.Field{Name: "Step", Value: gocode.String(scan.Step)}, gocode.Field{Name: "Table", Value: w.emitter.Table(scan.Table)}))
		}
		for _, read := range stage.Reads {
			position := gocode.Int(pl.StageOf(read))
			if read.Route == plan.ToAll {
				side = append(side, position)
			} else {
				keyed = append(keyed, position)
			}
		}
		fields := []gocode.Field{{Name: "Name", Value: gocode.String(stage.End.Step)}, {Name: "Spread", Value: gocode.Bool(stage.End.Spread)}}
		if stage.End.Optional {
			fields = append(fields, gocode.Field{Name: "Optional", Value: gocode.True})
		}
		fields = appendList(fields, "Scans", gocode.Runtime("fleet.Scan"), scans)
		fields = appendList(appendList(fields, "Keyed", gocode.Name("int"), keyed), "Side", gocode.Name("int"), side)
		entries = append(entries, gocode.Expr{}.TallLiteral(append(fields, gocode.Field{Name: "Run", Value: w.declareStage(file, pl, stage)})...))
	}
	name := w.names.Unique(gocode.Unexported(pl.Query.Name + " stages"))
	file.Var("", name, gocode.Runtime("fleet.Query").TallLiteral(
		gocode.Field{Name: "Name", Value: gocode.String(pl.Query.Name)},
		gocode.Field{Name: "Build", Value: w.buildConstant()},
		gocode.Field{Name: "Stages", Value: gocode.Runtime("fleet.Stage").Slice().TallLiteral(gocode.Items(entries...)...)}).Address())
	return gocode.Name(name)
}

func appendList(fields []gocode.Field, name string, element gocode.Expr, items []gocode.Expr) []gocode.Field {
	if items == nil {
		return fields
	}
	return append(fields, gocode.Field{Name: name, Value: element.Slice().Literal(gocode.Items(items...)...)})
}

func (w *writer) declareStage(file *gocode.File, pl *plan.Plan, stage plan.Stage) gocode.Expr {
	hint := pl.Query.Name + " " + stage.End.Step + " stage"
	name := w.names.Unique("run" + gocode.Exported(hint))
	define := file.LaterFunc("", name)
	query := w.emitter.Stage(file, gocode.Unexported(hint), pl, stage.End)
	define(gocode.Signature{Params: []gocode.Field{ctxParam, dbParam, textsParam, optionsParam}, Results: []gocode.Expr{errorType}}, func(b *gocode.Block) {
		b.Return(w.execute(b, pl, query, gocode.Expr{}, gocode.Nil))
	})
	return gocode.Name(name)
}

// declareTransform declares a query's PTransform, and all that this needs.
func (l *library) declareTransform(file *gocode.File, pl *plan.Plan, row rowType) {
	name, fleetParam := transformName(pl.Query), gocode.Field{Name: "over", Value: gocode.Imported(gocode.BeamPackage, "Fleet")}
	define := file.LaterFunc(name+" is "+functionName(pl.Query)+" over a fleet of shards, for Apache Beam. Its rows are in no order.", name)
	stages := l.stagedQuery(file, pl)

	deliver := l.names.Unique("deliver" + functionName(pl.Query))
	defineDeliver := file.LaterFunc(deliver+" makes rows of the last stage's records.", deliver)
	yield, query := l.emitRows(file, deliver, pl, row)
	results := []gocode.Expr{gocode.Imported("iter", "Seq2").Index(row.typ, errorType)}
	defineDeliver(gocode.Signature{Params: []gocode.Field{ctxParam, dbParam, textsParam, optionsParam}, Results: results}, func(b *gocode.Block) {
		b.Return(rowsOf(b, query, yield, func(b *gocode.Block) []emit.Value { return l.parseParams(b, pl.Query.Params) }))
	})
	file.Func("", "init", gocode.Signature{}, func(b *gocode.Block) {
		b.Do(gocode.Imported(gocode.BeamPackage, "Register").Call(stages, gocode.Name(deliver)))
	})

	params, texts := l.paramsOf(pl.Query, fleetParam.Name), gocode.Name("string").Slice()
	results = []gocode.Expr{gocode.Imported(gocode.BeamPackage, "PTransform").Index(row.typ)}
	define(gocode.Signature{Params: append([]gocode.Field{fleetParam}, params...), Results: results}, func(b *gocode.Block) {
		asText := b.Func(gocode.Signature{Params: []gocode.Field{runParam}, Results: []gocode.Expr{texts}}, func(b *gocode.Block) {
			var printed []gocode.Expr
			for i, value := range l.convertParams(b, pl.Query, params) {
				printed = append(printed, gocode.Runtime("fleet.Param").Call(nameOf(runParam), l.emitter.Codec(pl.Query.Params[i].Type), value.Code, value.Null))
			}
			b.Return(texts.Literal(gocode.Items(printed...)...))
		})
		b.Return(gocode.Imported(gocode.BeamPackage, "Transform").Index(row.typ).Call(stages, nameOf(fleetParam), gocode.Runtime("fleet.Params").Call(asText)))
	})
}
