package files

import (
	"context"
	"sync"
)

// Demand stops the slow work of a System once nobody waits for it. Queries share
// that work, so no single one's context can govern it. Its zero value is ready to use.
type Demand struct {
	mutex  sync.Mutex
	users  int
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// Join counts a user in, until its context is done or it leaves.
func (d *Demand) Join(ctx context.Context) (leave func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.users == 0 {
		d.ctx, d.cancel = context.WithCancelCause(context.Background())
	}
	d.users++
	drop := sync.OnceFunc(func() {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if d.users--; d.users == 0 {
			d.cancel(context.Cause(ctx))
		}
	})
	stop := context.AfterFunc(ctx, drop)
	return func() {
		stop()
		drop()
	}
}

// Context is done when all the present users have gone. Someone must have joined.
func (d *Demand) Context() context.Context {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.ctx
}
