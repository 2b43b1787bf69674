package main

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/ring"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

const (
	// queueBytes is what every kind of queue may hold.
	queueBytes = 256 * kB
	// slicesInFlight makes a slice a quarter of the queue, as the ring's batch is.
	slicesInFlight = 4

	batchedRing  = "Ring, as generated code uses it"
	plainRing    = "Ring, a message at a time"
	eagerRing    = "Ring, publishing every message"
	plainChannel = "Channel"
	sliceChannel = "Channel of slices"
)

// message is 32 or 200 bytes. Its first word is its number.
type message interface{ [4]uint64 | [25]uint64 }

func (b *bench) ring() error {
	b.table("Nanoseconds a message", batchedRing, plainRing, eagerRing, plainChannel, sliceChannel)
	small := raceQueues[[4]uint64](b)
	large := raceQueues[[25]uint64](b)
	b.speedup("32 bytes, against a channel of slices", small[sliceChannel].over(small[batchedRing]), 1)
	b.speedup("32 bytes, against a channel", small[plainChannel].over(small[batchedRing]), 10)
	b.speedup("32 bytes, against publishing every message", small[eagerRing].over(small[batchedRing]), 4)
	b.speedup("200 bytes, against publishing every message", large[eagerRing].over(large[batchedRing]), 1)
	return nil
}

func raceQueues[M message](b *bench) map[string]timing {
	count, label := b.rows(10_000_000), fmt.Sprint(sizeOf[M](), " bytes")
	queue := func(name string, pass func() (uint64, error)) contender {
		return contender{name: name, run: func() error {
			sum, err := pass()
			if want := uint64(count) * uint64(count-1) / 2; err == nil && sum != want {
				return fmt.Errorf("the messages add up to %d, want %d", sum, want)
			}
			return err
		}}
	}
	queues := []contender{
		queue(batchedRing, func() (uint64, error) { return throughGather[M](b.ctx, count) }),
		queue(plainRing, func() (uint64, error) { return throughRing[M](count) }),
		queue(eagerRing, func() (uint64, error) { return throughRing[M](count, ring.PublishAfter(1)) }),
		queue(plainChannel, func() (uint64, error) { return throughChannel[M](count), nil }),
		queue(sliceChannel, func() (uint64, error) { return throughSlices[M](count), nil }),
	}
	results, cells := b.race(label, queues...), []string{label}
	for _, q := range queues {
		cells = append(cells, figure(results[q.name].milliseconds()*1e6/float64(count), ""))
	}
	b.row(cells...)
	return results
}

func sizeOf[M message]() int { return int(unsafe.Sizeof(*new(M))) }

// fill writes every byte of a message.
func fill[M message](m *M, number uint64) {
	var blank M
	*m = blank
	(*m)[0] = number
}

// Each of these sends count whole messages from another goroutine, and returns
// the sum of their numbers.

func throughGather[M message](ctx context.Context, count int) (sum uint64, err error) {
	// A query's rings get a 32nd of its memory.
	options := []run.Option{run.Workers(1), run.Memory(32 * queueBytes)}
	err = engine.Execute(ctx, source.Tables(), &engine.Needs{Gathers: 1}, options, nil, func(r *engine.Run) {
		var gather engine.Gather[M]
		gather.Start(r, "gather", 2)
		gather.RunBatches(r, func(batch engine.Batch[M]) {
			var part uint64
			for batch.More() {
				m := batch.First()
				batch = batch.Rest()
				part += (*m)[0]
			}
			sum += part
		}, func(r *engine.Run) {
			sender := gather.Part(r.NewWorker(0))
			for i := range uint64(count) {
				(*engine.New[M](sender.Add(engine.SizeOf[M](0))))[0] = i
			}
		})
	})
	return sum, err
}

func throughRing[M message](count int, options ...ring.Option) (sum uint64, _ error) {
	w, r := ring.New(queueBytes, options...)
	go func() {
		for i := range uint64(count) {
			room, err := w.Reserve(sizeOf[M]())
			if err != nil {
				break // the sum shows it
			}
			fill((*M)(unsafe.Pointer(&room[0])), i)
		}
		_ = w.Close()
	}()
	for received, err := range r.All() {
		if err != nil {
			return sum, err
		}
		sum += (*(*M)(unsafe.Pointer(&received[0])))[0]
	}
	return sum, nil
}

func throughChannel[M message](count int) (sum uint64) {
	queue := make(chan M, queueBytes/sizeOf[M]())
	go func() {
		defer close(queue)
		for i := range uint64(count) {
			var m M
			fill(&m, i)
			queue <- m
		}
	}()
	for m := range queue {
		sum += m[0]
	}
	return sum
}

func throughSlices[M message](count int) (sum uint64) {
	full, empty := make(chan []M, slicesInFlight), make(chan []M, slicesInFlight)
	for range slicesInFlight {
		empty <- make([]M, 0, queueBytes/slicesInFlight/sizeOf[M]())
	}
	go func() {
		defer close(full)
		batch := <-empty
		for i := range uint64(count) {
			batch = batch[:len(batch)+1]
			fill(&batch[len(batch)-1], i)
			if len(batch) == cap(batch) {
				full <- batch
				batch = <-empty
			}
		}
		full <- batch
	}()
	for batch := range full {
		for i := range batch {
			sum += batch[i][0]
		}
		empty <- batch[:0]
	}
	return sum
}
