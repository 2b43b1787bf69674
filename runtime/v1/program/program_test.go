package program

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// echo prints its parameters as rows, and fails at one that says so.
func echo(_ context.Context, _ *source.DB, params []string, out *Output, _ ...run.Option) error {
	for _, param := range params {
		out.Flush()
		if param == "fail" {
			return errors.New("it failed")
		}
		Field(out, &eval.Env{}, text.Type, param)
		out.EndRow()
	}
	return nil
}

func TestCommandLine(t *testing.T) {
	for args, want := range map[string]struct{ stdout, err string }{
		"Echo postgres:// --param 1=a --param since=b=c":                {stdout: "v\na\nb=c\n"},
		"--param=@Since=b --format json Echo --param $1=a postgres://":  {stdout: "{\"v\":\"a\"}\n{\"v\":\"b\"}\n"},
		"Echo postgres:// --param 1=fail --param since=b":               {err: "it failed"},
		"Echo postgres:// --param 1=a --param since=fail --format=copy": {stdout: "a\n", err: "it failed"},
		"Echo postgres:// --param 1=a":                                  {err: "needs --param since=VALUE"},
		"Echo postgres:// --param sinse=a":                              {err: `did you mean "since"`},
		"Echo postgres:// --param 1=a --param 1=b":                      {err: "twice"},
		"Ecko postgres://":                                                   {err: `did you mean "Echo"`},
		"Echo postgres:// --memory lots":                                     {err: "not a size"},
		"Echo postgress://u:secret@h --param 1=a --param since=b":            {err: "must start with postgres://"},
		"Echo postgres:// --workers 0":                                       {err: "at least 1"},
		"Echo postgres:// --format xml":                                      {err: "want one of table, csv"},
		"Echo postgres:// --table-options t:delimitr=;":                      {err: `did you mean "delimiter"`},
		"Echo --table t=f --table-options u:csv --param 1=a --param since=b": {err: "apply to no --table"},
		"Echo --table t=- - --param 1=a --param since=b":                     {err: "only once"},
		"Echo": {err: "Echo --param 1=VALUE --param since=VALUE"},
	} {
		var stdout bytes.Buffer
		p := &program{
			name: "report", stdout: &stdout, stderr: io.Discard,
			queries: []Query{{Name: "Echo", Params: []string{"1", "since"}, Columns: []Column{{Name: "v"}}, Run: echo}},
			flags:   flags{connect: func(context.Context, string, string) (*source.DB, error) { return source.Tables(), nil }},
		}
		err := p.main(t.Context(), strings.Fields(args))
		if stdout.String() != want.stdout || (err != nil) != (want.err != "") || err != nil && !strings.Contains(err.Error(), want.err) {
			t.Errorf("%s: got %q and %v, want %q", args, &stdout, err, want)
		}
	}
}

func TestReplayYieldsTheWholeStream(t *testing.T) {
	const data = "schema, and then the rows"
	for consumed := range len(data) + 1 {
		again := &rereading{stream: iotest.HalfReader(strings.NewReader(data)), tempDir: t.TempDir()}
		if _, err := io.CopyN(io.Discard, recorder{again}, int64(consumed)); err != nil {
			t.Fatal(err)
		}
		if err := iotest.TestReader(again, []byte(data)); err != nil {
			t.Errorf("after %d bytes: %v", consumed, err)
		}
	}
}
