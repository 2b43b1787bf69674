package replay

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// volumeSpan is the most of the log that is read again because one of its files has changed.
const volumeSpan = 1 << 30

// index is a chain of volumes. It takes from the cache those that still match the
// log's files, and reads the log only beyond them. It raises its errors.
type index struct {
	log    *wal.Log
	cache  *cache.Cache
	memory int64
	state  *state

	volumes   []*volume
	key       string // of the next volume
	last, end wal.LSN
	ended     bool // the log has no more

	reader  *wal.Reader
	builder builder
}

// follow gives the state the log's events, from a position until it has had enough or the log ends.
func (x *index) follow(ctx context.Context, from wal.LSN) {
	defer func() {
		if x.reader != nil {
			x.reader.Close()
		}
		x.reader, x.builder = nil, builder{}
	}()
	x.key, x.end = cache.Key("log", fmt.Sprint(x.log.Format, x.log.History, from), x.log.Identity()), from
	for !x.ended && !x.state.hasEnough(x.last) {
		fault.Check(ctx.Err())
		v := x.cached()
		if v == nil {
			v = x.build(ctx)
		} else {
			x.revisit(v)
			x.ended = v.beyond != "" && v.beyond == x.fingerprint(v.end, wal.Never)
		}
		x.volumes, x.key, x.last, x.end = append(x.volumes, v), cache.Key(x.key, v.madeOf, v.end.String()), v.last, v.end
	}
}

func (x *index) fingerprint(from, to wal.LSN) string {
	fingerprint, err := x.log.Fingerprint(from, to)
	fault.Check(err)
	return fingerprint
}

func (x *index) cached() *volume {
	if x.reader != nil {
		return nil
	}
	v := openVolume(x.cache.Get(x.key))
	if v == nil || v.madeOf != x.fingerprint(x.end, v.end) {
		return nil
	}
	return v
}

func (x *index) revisit(v *volume) {
	var buffer []byte
	var event wal.Header
	for _, s := range v.events {
		for events := v.read(s, &buffer); len(events) > 0; {
			if readEvent(&events, &event); !x.state.take(&event) {
				return
			}
		}
	}
}

// build keeps what it has read even if the log is damaged further on, since an earlier target can use it.
func (x *index) build(ctx context.Context) *volume {
	if x.reader == nil {
		const maxRunSize = 32 << 20 // beyond which sorting only leaves the processor's cache
		if x.memory <= 0 {
			x.memory = memory.DefaultLimit()
		}
		x.reader = x.log.Read(ctx, x.end, x.last, x.memory/4)
		x.builder.runSize = int(max(1<<20, min(x.memory/4, maxRunSize)))
	}
	var damage error
	b := &x.builder
	file, err := x.cache.Replace(x.key, func(w io.Writer) error {
		return fault.Catch(func() {
			b.start(w, x.last, x.end)
			if damage = x.fill(b); damage != nil && b.end == x.end {
				fault.Check(damage)
			}
			b.madeOf = x.fingerprint(x.end, b.end)
			if x.ended {
				b.beyond, b.torn = x.fingerprint(b.end, wal.Never), x.reader.Torn
			}
			b.finish()
		})
	})
	fault.Check(cmp.Or(err, damage))
	return &volume{file, b.summary}
}

func (x *index) fill(b *builder) error {
	// What may still change gets a volume of its own.
	limit := min(x.end+volumeSpan, x.log.SealedUntil(x.end))
	for b.end < limit && !x.state.hasEnough(b.last) {
		record, err := x.reader.Next()
		if x.ended = err == io.EOF; x.ended { //nolint:errorlint // a wrapped one is a failure to read
			return nil
		} else if err != nil {
			return err
		}
		event := isEvent(&record.Header)
		b.add(record, event)
		if event {
			x.state.take(&record.Header)
		}
	}
	return nil
}
