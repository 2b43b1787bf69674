package live

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// snapshot is one connection in one transaction.
type snapshot struct {
	session
	conn           connection
	query          *table.Query
	name, database string
	settings       eval.Settings
	// whole has the relations that are read as the server would read them, not part by part.
	whole map[table.Name]*relation
	// described has the relations of the last lookup, or of all.
	described map[sqltext.Name]*relation
	// columns has those of each relation that has been looked up.
	columns map[table.Name][]schema.Column
	// lateLocks is set if some lock is taken only after the snapshot.
	lateLocks bool
	// copying is set while the server has more to say about a COPY.
	copying bool
	closing sync.Once // a pool may lend the connection to another query
}

func (s server) begin(ctx context.Context, query *table.Query) (*snapshot, error) {
	conn, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	view := &snapshot{conn: conn, name: s.name, query: query, whole: map[table.Name]*relation{}, columns: map[table.Name][]schema.Column{}}
	if err := view.start(ctx); err != nil {
		conn.release(false)
		return nil, err
	}
	return view, nil
}

func (s *snapshot) start(ctx context.Context) error {
	if err := s.readSession(ctx); err != nil {
		return err
	}
	if err := s.lockAndSnap(ctx, beginSQL+s.Overrides); err != nil {
		return err
	}
	return s.checkPolicies(ctx)
}

func (s *snapshot) Settings() eval.Settings { return s.settings }

// Stamp implements table.Stamped.
func (s *snapshot) Stamp() table.Stamp {
	return table.Stamp{Content: s.Started + " " + s.database, Moving: true}
}

func (s *snapshot) Close() error {
	s.closing.Do(func() { s.conn.release(s.copying) })
	return nil
}

func (s *snapshot) exec(ctx context.Context, sql string) error { return s.conn.Exec(ctx, sql).Close() }

// fetch runs a query whose rows are JSON documents.
func fetch[T any](ctx context.Context, s *snapshot, sql string, arguments ...string) ([]T, error) {
	if err := s.abandonCopy(ctx); err != nil {
		return nil, err
	}
	var values [][]byte
	for _, argument := range arguments {
		values = append(values, []byte(argument))
	}
	result := s.conn.ExecParams(ctx, sql, values, nil, nil, nil).Read()
	items := make([]T, len(result.Rows))
	for i := 0; i < len(items) && result.Err == nil; i++ {
		result.Err = json.Unmarshal(result.Rows[i][0], &items[i])
	}
	if result.Err != nil {
		return nil, fmt.Errorf("reading the server's catalog: %w", result.Err)
	}
	return items, nil
}

// jsonList returns a list as an argument for fetch.
func jsonList[T string | uint32 | table.Name](items []T) string {
	text, _ := json.Marshal(append([]T{}, items...)) // these types always marshal
	return string(text)
}

func quoteName(name table.Name) string {
	return sqltext.Identifier(name.Schema) + "." + sqltext.Identifier(name.Table)
}
