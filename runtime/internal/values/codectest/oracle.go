// Package codectest compares the runtime's types and functions with a real server.
package codectest

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pgspecialize/specialize/internal/pgtest/recorded"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Null is the outcome of an expression whose value is NULL.
const Null = "<NULL>"

// ErrorPrefix comes before the message in the outcome of an expression that fails.
const ErrorPrefix = "ERROR: "

// maxReports keeps one fault from flooding the output of a test with many cases.
const maxReports = 20

const setup = `
CREATE EXTENSION IF NOT EXISTS pageinspect;
CREATE FUNCTION pg_temp.outcome(expression text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE result text;
BEGIN
	EXECUTE 'SELECT CASE WHEN v IS NULL THEN ''` + Null + `'' ELSE concat(v) END FROM (SELECT ' || expression || ' OFFSET 0) s(v)'
	INTO result;
	RETURN result;
EXCEPTION WHEN OTHERS THEN
	RETURN '` + ErrorPrefix + `' || SQLERRM;
END $$`

// Oracle is a session on a server, or its recording. One serves any number of subtests, in turn.
type Oracle struct {
	*recorded.Session
	// Env is given to the code under test. Keep it in step with the session's settings.
	Env *eval.Env
}

// Start opens the one session of a test.
func Start(t testing.TB, initdbArgs ...string) *Oracle {
	t.Helper()
	o := &Oracle{Session: recorded.Open(t, initdbArgs...), Env: new(eval.Env)}
	o.Exec(t, setup)
	return o
}

// Outcomes evaluates expressions in one round trip. Each outcome is the output
// function's text, Null, or ErrorPrefix and a message.
func (o *Oracle) Outcomes(t testing.TB, expressions []string) []string {
	t.Helper()
	const query = `SELECT array_agg(pg_temp.outcome(e) ORDER BY n) FROM unnest($1::text[]) WITH ORDINALITY u(e, n)`
	return o.AskEach(t, expressions, func(conn *pgx.Conn, expressions []string) (outcomes []string) {
		if err := conn.QueryRow(t.Context(), query, expressions).Scan(&outcomes); err != nil {
			t.Fatal(err)
		}
		return outcomes
	})
}

// Case is one expression, in SQL and in Go.
type Case struct {
	SQL string
	// Go returns the output function's text or Null, or raises a data error.
	Go func(env *eval.Env) string
}

// Compare checks that each case has the server's outcome.
func (o *Oracle) Compare(t testing.TB, cases []Case) {
	t.Helper()
	expressions := make([]string, len(cases))
	for i, c := range cases {
		expressions[i] = c.SQL
	}
	r := reporter{t: t}
	for i, want := range o.Outcomes(t, expressions) {
		r.equal(cases[i].SQL, Outcome(func() string { return cases[i].Go(o.Env) }), want)
	}
}

// Outcome returns f's result, or ErrorPrefix and the message of the data error
// that it raises. Other panics pass through.
func Outcome(f func() string) (outcome string) {
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		err, ok := r.(error)
		if _, isBug := errors.AsType[runtime.Error](err); !ok || isBug {
			panic(r)
		}
		outcome = ErrorPrefix + err.Error()
	}()
	return f()
}

// Quote returns text as an SQL string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

type reporter struct {
	t        testing.TB
	failures int
}

func (r *reporter) equal(what, got, want string) {
	r.t.Helper()
	if got != want {
		r.fail(fmt.Sprintf("%.300s\n   got %.300q\nserver %.300q", what, got, want))
	}
}

func (r *reporter) fail(message string) {
	r.t.Helper()
	r.t.Error(message)
	r.failures++
	if r.failures == maxReports {
		r.t.Fatal("too many differences")
	}
}
