package typed

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

func TestRowsAndRanges(t *testing.T) {
	ctx, server := t.Context(), start(t)
	want := ask(t, server, "TABLE stays;")
	for _, options := range []string{"(FORMAT text)", "(FORMAT csv)", "(FORMAT binary)"} {
		var data strings.Builder
		must(server.Connect(t).PgConn().CopyTo(ctx, &data, "COPY stays TO STDOUT "+options))
		stream := source.Tables(source.Reader("stays", strings.NewReader(data.String()), source.CopyOptions(options)))
		equal(t, printed(ScanStays(ctx, stream, run.Workers(1))), want)
	}
	ann := GuestValue{Name: pg.Some(`A "n"`), Mood: pg.Some(MoodGlad)}
	free := pg.Multirange[int32]{pg.RangeOf[int32](5, 20), {Empty: true}, {Upper: pg.Some[int32](4), UpperInclusive: true}}
	wantBooked := ask(t, server, `SELECT (id, nights), '{(,20)}' - rooms FROM stays WHERE id = 1;`)
	eachSource(t, server, func(t *testing.T, db *source.DB) {
		equal(t, printed(ScanStays(ctx, db, run.Workers(1))), want)
		values := source.Tables(SupplyStays(slices.Values(must(collect(ScanStays(ctx, db, run.Workers(1)))))))
		equal(t, printed(ScanStays(ctx, values, run.Workers(1))), want)
		equal(t, printed(Booked(ctx, values, free, ann)), wantBooked)
	})
	_, err := collect(Booked(ctx, source.Tables(SupplyStays(slices.Values([]StaysRecord{}))), pg.Multirange[int32]{pg.RangeOf[int32](2, 1)}, ann))
	wantError(t, err, "parameter free: range lower bound must be less than")
}
