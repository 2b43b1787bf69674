package s3

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// An object that is read at random is fetched in blocks. Workers take turns along
// a table, each with its own open file, so reading ahead is the bucket's business.
const (
	blockSize    = 256 << 10
	maxAhead     = 16
	cachedBlocks = 4 * maxAhead
)

type blockCache struct {
	mutex    sync.Mutex
	recent   []*block // the newest last
	fetching sync.WaitGroup
}

type block struct {
	name   string
	number int64
	run    int64 // how many blocks before it were read in order
	ctx    context.Context

	done chan struct{}
	data []byte
	err  error
}

// failed is true too of a block that is about to fail, because the query that wanted it has ended.
func (k *block) failed() bool {
	select {
	case <-k.done:
		return k.err != nil
	default:
		return k.ctx.Err() != nil
	}
}

type object struct {
	bucket *bucket
	name   string
	size   int64
}

func (b *bucket) Open(name string) (files.File, error) {
	info, err := b.Stat(name)
	if err != nil {
		return nil, err
	}
	return object{b, name, info.Size}, nil
}

func (o object) Close() error { return nil }

func (o object) ReadAt(p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		at := offset + int64(n)
		if at >= o.size {
			return n, io.EOF
		}
		k := o.want(at / blockSize)
		if <-k.done; k.err != nil {
			return n, k.err
		}
		n += copy(p[n:], k.data[at%blockSize:])
	}
	return n, nil
}

// want starts to fetch a block, and after it half as many as have been read in order.
func (o object) want(number int64) *block {
	c := &o.bucket.blocks
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var run int64
	if i := o.find(number - 1); i >= 0 {
		run = c.recent[i].run + 1
	}
	wanted := o.start(number, run)
	for i := int64(1); i <= min(wanted.run/2, maxAhead) && (number+i)*blockSize < o.size; i++ {
		o.start(number+i, wanted.run+i)
	}
	return wanted
}

func (o object) find(number int64) int {
	return slices.IndexFunc(o.bucket.blocks.recent, func(k *block) bool { return k.number == number && k.name == o.name && !k.failed() })
}

func (o object) start(number, run int64) *block {
	c := &o.bucket.blocks
	if i := o.find(number); i >= 0 {
		k := c.recent[i]
		c.recent = append(slices.Delete(c.recent, i, i+1), k)
		return k
	}
	k := &block{name: o.name, number: number, run: run, ctx: o.bucket.demand.Context(), done: make(chan struct{})}
	c.recent = append(slices.Delete(c.recent, 0, max(0, len(c.recent)+1-cachedBlocks)), k)
	c.fetching.Go(func() {
		defer close(k.done)
		k.data, k.err = o.fetch(number * blockSize)
	})
	return k
}

func (o object) fetch(offset int64) ([]byte, error) {
	content, err := o.bucket.Stream(o.name, offset, blockSize)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data := make([]byte, min(blockSize, o.size-offset))
	_, err = io.ReadFull(content, data)
	return data, err
}
