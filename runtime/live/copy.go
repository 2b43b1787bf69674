package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// copySQL turns conversion off around the COPY, since codecs expect the
// database's own encoding. The savepoint lets a scan stop early.
const copySQL = `SAVEPOINT scanning; %s SET LOCAL client_encoding = SQL_ASCII;
COPY (SELECT %s FROM %s) TO STDOUT (FORMAT %s);
SET LOCAL client_encoding = UTF8;` + ownSettingsSQL + `RELEASE scanning`

func (s *snapshot) Open(ctx context.Context, request *table.Request) (table.Scan, error) {
	if err := s.abandonCopy(ctx); err != nil {
		return nil, err
	}
	var settings string
	whole := s.whole[request.Table.Name]
	if whole != nil && whole.IsView {
		settings = s.viewSettings(whole, &request.Settings)
	} else if err := s.exec(ctx, "SAVEPOINT trying; SELECT FROM ONLY "+quoteName(request.Table.Name)+" LIMIT 0; RELEASE trying"); err != nil {
		// Reading partitions directly would get round their parent's row security.
		_ = s.exec(ctx, "ROLLBACK TO trying; RELEASE trying") // or the next table's scan says what is wrong
		return nil, fmt.Errorf("database %s: table %s: %w", s.database, request.Table.Name, err)
	}
	only := "ONLY "
	if whole != nil && !request.Only {
		only = ""
	}
	names, list, format := s.selectList(request)
	if format == copyin.Text && whole == nil {
		settings = "SET LOCAL lc_monetary = 'C';" // for which money is read
	}
	left := request.Relations
	next := func(ctx context.Context) (*copyin.Part, error) {
		if len(left) == 0 {
			return nil, cmp.Or(s.checkFresh(ctx), io.EOF)
		}
		name := left[0].Name
		left = left[1:]
		stream := s.startCopy(ctx, fmt.Sprintf(copySQL, settings, list, only+quoteName(name), formatNames[format]))
		return &copyin.Part{
			Data: stream, Close: stream.close, File: "database " + s.database, Table: name,
			Columns: names, Dialect: copyin.NewDialect(format), Encoding: s.settings.Encoding,
		}, nil
	}
	return copyin.NewScan(s.query, request, copyin.Input{Next: next, Size: -1, Prompt: true}), nil
}

var formatNames = map[copyin.Format]string{copyin.Binary: "binary", copyin.Text: "text"}

// selectList returns the wanted columns' names, their SQL, and the format that can carry them all.
func (s *snapshot) selectList(request *table.Request) (names []string, list string, format copyin.Format) {
	format, columns := copyin.Binary, s.columns[request.Table.Name]
	var items []string
	names = []string{} // nil would stand for all
	for _, index := range request.Wanted {
		name := request.Table.Columns[index].Name
		item := sqltext.Identifier(name)
		if name == table.NameColumn && request.Table.Columns[index].System {
			item = "tableoid::regclass::text"
		}
		if at := slices.IndexFunc(columns, func(c schema.Column) bool { return c.Name == name }); at >= 0 {
			if columns[at].Type.AnyPartHas(sqltype.TextOnly) {
				format = copyin.Text
			} else if columns[at].Type.Is(sqltype.XML) {
				item += "::text" // sending it would drop its declaration
			}
		}
		names, items = append(names, name), append(items, item)
	}
	return names, strings.Join(items, ", "), format
}

// viewSettings returns the SQL that has the server evaluate a view as this query would.
func (s *snapshot) viewSettings(view *relation, settings *eval.Settings) string {
	if view.UsesClock && settings.DoubtZone != nil {
		settings.DoubtZone()
	}
	if s.query.TimeZone == options.SourceZone {
		return asSessionSQL
	}
	return asSessionSQL + "SET LOCAL TimeZone = " + sqltext.Literal(cmp.Or(s.query.TimeZone, "UTC")) + ";"
}

// copyStream reads the data of a COPY straight from the connection. It ends
// only once the server has said that the statement succeeded.
type copyStream struct {
	*snapshot
	pending []byte // borrowed from the connection
	err     error

	stopWatching func() bool
	interrupted  chan struct{}
}

func (s *snapshot) startCopy(ctx context.Context, sql string) *copyStream {
	c := &copyStream{snapshot: s, interrupted: make(chan struct{})}
	// One watch for the whole stream: pgconn's own would cost more than a row does.
	c.stopWatching = context.AfterFunc(ctx, func() {
		defer close(c.interrupted)
		_ = s.conn.Conn().SetDeadline(time.Now()) // fails only if the connection is closed
	})
	s.copying = true
	s.conn.Frontend().SetMaxBodyLen(int(min(max(s.query.Budget.Limit(), 1<<16), copyin.MaxRow)))
	s.conn.Frontend().SendQuery(&pgproto3.Query{String: sql})
	c.err = s.conn.Frontend().Flush()
	return c
}

func (c *copyStream) Read(p []byte) (int, error) {
	n := 0
	for n < len(p) && c.err == nil {
		if len(c.pending) == 0 {
			c.pending, c.err = c.receive()
		}
		size := copy(p[n:], c.pending)
		c.pending, n = c.pending[size:], n+size
		if n > 0 && c.conn.Frontend().ReadBufferLen() <= size {
			break // the next row has probably not arrived
		}
	}
	if c.query.Progress != nil {
		c.query.Progress(int64(n))
	}
	return n, c.err
}

func (c *copyStream) receive() ([]byte, error) {
	message, err := c.conn.ReceiveMessage(context.Background())
	switch message := message.(type) {
	case *pgproto3.CopyData:
		return message.Data, nil
	case *pgproto3.ErrorResponse:
		return nil, pgconn.ErrorResponseToPgError(message)
	case *pgproto3.ReadyForQuery:
		c.copying = false
		return nil, io.EOF
	}
	if tooLong, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
		return nil, fmt.Errorf("a row of %s does not fit in the memory budget: raise --memory", memory.Size(tooLong.ActualBodyLen))
	} else if err != nil {
		return nil, fmt.Errorf("the connection to the server was lost: %w", err)
	}
	return nil, nil
}

func (c *copyStream) close() error {
	c.conn.Frontend().SetMaxBodyLen(0)
	if !c.stopWatching() {
		<-c.interrupted
		_ = c.conn.Conn().SetDeadline(time.Time{}) // a closed connection fails at its next use
	}
	return nil
}

// abandonCopy makes the transaction usable after a scan that stopped early.
func (s *snapshot) abandonCopy(ctx context.Context) error {
	if !s.copying {
		return nil
	}
	_ = s.conn.CancelRequest(ctx) // without it the rest is read and dropped, which only takes longer
	for s.copying {
		message, err := s.conn.ReceiveMessage(ctx)
		if err != nil {
			return fmt.Errorf("database %s: stopping a scan: %w", s.database, err)
		}
		_, ready := message.(*pgproto3.ReadyForQuery)
		s.copying = !ready
	}
	const failed = 'E'
	if s.conn.TxStatus() == failed {
		return s.exec(ctx, "ROLLBACK TO scanning; RELEASE scanning")
	}
	return nil
}
