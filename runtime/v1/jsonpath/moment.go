package jsonpath

import (
	"cmp"
	"time"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/internal/jsontree"
)

// moment is a date, a time or a timestamp.
type moment struct {
	kind   sqltype.Kind
	count  int64 // the value as its type holds it
	offset int32 // of a timetz, or that which a timestamptz is printed with
}

var momentKinds = map[op]sqltype.Kind{
	opDate: sqltype.Date, opTime: sqltype.Time, opTimeTZ: sqltype.TimeTZ, opTimestamp: sqltype.Timestamp, opTimestampTZ: sqltype.TimestampTZ,
}

const microsPerSecond = int64(time.Second / time.Microsecond)

func (m moment) date() datetime.Date { return datetime.Date(m.count) }
func (m moment) clock() datetime.TimeTZ {
	return datetime.TimeTZ{Time: datetime.Time(m.count), Offset: m.offset}
}
func (m moment) wall() datetime.Timestamp      { return datetime.Timestamp(m.count) }
func (m moment) instant() datetime.TimestampTZ { return datetime.TimestampTZ(m.count) }
func (m moment) isTime() bool                  { return m.kind == sqltype.Time || m.kind == sqltype.TimeTZ }
func (m moment) isZoned() bool                 { return m.kind == sqltype.TimeTZ || m.kind == sqltype.TimestampTZ }

// parseMoment reads a date, a time or a timestamp, and gives it the zone if there is one.
func parseMoment(env *eval.Env, kind sqltype.Kind, input, zone string) moment {
	m := moment{kind: kind}
	switch kind { // the third is a timestamp
	case sqltype.Date:
		m.count = int64(datetime.DateType.Parse(env, input, codec.NoModifier))
	case sqltype.Time:
		m.count = int64(datetime.TimeType.Parse(env, input, codec.NoModifier))
	default:
		m.count = int64(datetime.TimestampType.Parse(env, input, codec.NoModifier))
	}
	if zone == "" {
		return m
	}
	m.offset = datetime.TimeTZType.Parse(env, "00:00 "+zone, codec.NoModifier).Offset
	if kind == sqltype.Time {
		m.kind = sqltype.TimeTZ
	} else {
		m.kind, m.count = sqltype.TimestampTZ, m.count-int64(m.offset)*microsPerSecond
	}
	return m
}

// text is what to_json gives, without quotes.
func (m moment) text(env *eval.Env) string {
	var quoted []byte
	switch m.kind { // the fifth is timestamptz
	case sqltype.Date:
		return datetime.DateType.Text(env, m.date())
	case sqltype.Time:
		return datetime.TimeType.Text(env, m.clock().Time)
	case sqltype.TimeTZ:
		quoted = datetime.TimestampTZType.AppendJSON(inZone(m.offset), nil, 0)
		return datetime.TimeType.Text(env, m.clock().Time) + string(quoted[len(`"2000-01-01T00:00:00`):len(quoted)-1])
	case sqltype.Timestamp:
		quoted = datetime.TimestampType.AppendJSON(env, nil, m.wall())
	default:
		quoted = datetime.TimestampTZType.AppendJSON(inZone(m.offset), nil, m.instant())
	}
	return string(quoted[1 : len(quoted)-1])
}

func inZone(offset int32) *eval.Env {
	return &eval.Env{Settings: eval.Settings{Zone: time.FixedZone("", int(offset))}}
}

// toMoment is .datetime() and the methods that ask for one type.
func (r *run) toMoment(n *item, v value) bool {
	if !v.is(jsontree.String) {
		return r.unsuited(n, "22031", "a string")
	}
	var ok bool
	text, precision := r.text(v), int32(codec.NoModifier)
	if n.op != opDatetime && n.args != nil {
		precision, ok = r.integerArgument(n, 0, "time precision")
		if !ok {
			return false
		}
	}
	m, why := r.readMoment(n, text)
	if n.template != nil && why.format != "" {
		r.failure = why.fault()
		return false
	}
	kind := cmp.Or(momentKinds[n.op], m.kind)
	ok = why.format == ""
	if ok && kind != m.kind {
		m, ok = r.convert(m, kind)
	}
	if !ok {
		return r.fail("22031", `%s format is not recognized: "%s"`, n.op, text)
	}
	const maxPrecision = 6
	if precision >= 0 && m.isTime() {
		m.count = int64(datetime.TimeType.Fit(r.env, m.clock().Time, min(precision, maxPrecision), true))
	} else if precision >= 0 {
		m.count = int64(datetime.TimestampType.Fit(r.env, m.wall(), min(precision, maxPrecision), true))
	}
	return r.pass(n.next, value{moment: &m})
}

func (r *run) readMoment(n *item, text string) (m moment, why mismatch) {
	templates := isoTemplates()
	if n.template != nil {
		templates = []*template{n.template}
	}
	for _, t := range templates {
		if t.problem != nil {
			panic(t.problem)
		}
		kind, input, zone, mismatched := t.read(text)
		why = mismatched
		if why.format != "" {
			continue
		}
		if jsontree.Attempt(func() { m = parseMoment(r.env, kind, input, zone) }) == nil {
			break
		}
		why = outOfRange(text)
	}
	return m, why
}

func (r *run) requireZone(from, to sqltype.Kind) {
	if !r.usesZone {
		panic(fault.Newf(fault.FeatureNotSupported, "cannot convert value from %s to %s without time zone usage", from.Describe().Name, to.Describe().Name))
	}
}

// convert casts m to another kind, if that has a meaning.
func (r *run) convert(m moment, to sqltype.Kind) (result moment, ok bool) {
	result.kind = to
	switch {
	case m.isTime() && !result.isTime(), m.kind == sqltype.Date && result.isTime(), m.kind == sqltype.Timestamp && to == sqltype.TimeTZ:
		return result, false
	case m.isZoned() != result.isZoned():
		r.requireZone(m.kind, to)
	}
	switch m.kind { // a timestamp is what the others become first
	case sqltype.Time:
		return moment{to, m.count, datetime.TimeToTimeTZ(r.env, m.clock().Time).Offset}, true
	case sqltype.TimeTZ:
		return moment{to, m.count, 0}, true
	case sqltype.Date:
		m.count = int64(datetime.DateToTimestamp(m.date()))
	case sqltype.TimestampTZ:
		local := int64(datetime.TimestampFromTZ(r.env, m.instant()))
		m.count, result.offset = local, int32((local-m.count)/microsPerSecond)
	}
	result.count = m.count
	switch to { // a timestamp is done
	case sqltype.Date:
		result.count = int64(datetime.TimestampToDate(m.wall()))
	case sqltype.Time, sqltype.TimeTZ:
		clock, _ := datetime.TimestampToTime(m.wall())
		result.count = int64(clock)
	case sqltype.TimestampTZ:
		result.count = int64(datetime.TimestampToTZ(r.env, m.wall()))
		result.offset = int32((m.count - result.count) / microsPerSecond)
	}
	return result, true
}

func (r *run) compareMoments(a, b moment) (order int, ok bool) {
	switch {
	case a.isTime() != b.isTime():
		return 0, false
	case a.kind > b.kind: // each kind converts to those after it
		order, ok = r.compareMoments(b, a)
		return -order, ok
	case a.kind == b.kind:
	case a.isTime():
		a, _ = r.convert(a, b.kind)
	case b.kind == sqltype.Timestamp:
		a.count = int64(datetime.ComparableTimestamp(a.date()))
	case a.kind == sqltype.Date:
		r.requireZone(a.kind, b.kind)
		a.count = int64(datetime.ComparableDateTZ(r.env, a.date()))
	default:
		r.requireZone(a.kind, b.kind)
		a.count = int64(datetime.ComparableTimestampTZ(r.env, a.wall()))
	}
	if b.kind == sqltype.TimeTZ {
		return datetime.TimeTZType.Compare(a.clock(), b.clock()), true
	}
	return cmp.Compare(a.count, b.count), true
}

// output is what the output function of its type gives.
func (m moment) output(env *eval.Env) string {
	switch m.kind { // the others print as they do in JSON
	case sqltype.TimeTZ:
		return datetime.TimeTZType.Text(env, m.clock())
	case sqltype.Timestamp:
		return datetime.TimestampType.Text(env, m.wall())
	case sqltype.TimestampTZ:
		return datetime.TimestampTZType.Text(env, m.instant())
	}
	return m.text(env)
}
