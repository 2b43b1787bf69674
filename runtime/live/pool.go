package live

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/source"
)

// FromPool returns a server as a source, given a *pgxpool.Pool. Each query holds one of the
// pool's connections while it runs. Closing the source leaves the pool open.
//
// The type parameters are inferred. They spare programs without a pool from building pgxpool.
func FromPool[Lease interface {
	Conn() Conn
	Release()
}, Conn interface{ PgConn() *pgconn.PgConn }](pool interface {
	Acquire(ctx context.Context) (Lease, error)
}) *source.DB {
	return table.NewDB(server{connect: func(ctx context.Context) (connection, error) {
		lease, err := pool.Acquire(ctx)
		if err != nil {
			return connection{}, err
		}
		conn := lease.Conn().PgConn()
		return connection{conn, func(busy bool) {
			if busy || rollBack(conn) != nil {
				hangUp(conn, busy) // the pool then replaces it
			}
			lease.Release()
		}}, nil
	}})
}

// rollBack ends a query's transaction, and with it every setting that the query made.
func rollBack(conn *pgconn.PgConn) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return conn.Exec(ctx, "ROLLBACK").Close()
}
