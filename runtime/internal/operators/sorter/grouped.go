package sorter

import (
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// fewRecords is too few to share among workers. Sorted as one, their groups come in order.
const fewRecords = 1 << 14

// Grouped is a sort whose first keys need only bring equal records together.
// Records are dealt into buckets by a hash of those keys, and each bucket is
// sorted and read by one worker, mostly within its cache.
type Grouped struct {
	Operator
	GroupKeys int
	dealers   []*Dealer
}

// Dealer holds one worker's records, by bucket.
type Dealer struct {
	op      *Grouped
	account memory.Account
	limit   int
	buckets *spill.Partitions
	count   int
	// first has the records in the order in which they came, while they are few and in memory.
	first  []unsafe.Pointer
	best   bestOfGroups
	parked parked
	_      [64]byte // keeps the next worker's counters off this cache line
}

// Start readies an operator whose exported fields are set.
func (g *Grouped) Start(r *exec.Run) {
	g.Operator.Start(r)
	g.dealers = make([]*Dealer, r.Sizes.Workers)
	for i := range g.dealers {
		g.dealers[i] = &Dealer{op: g, account: g.grant.NewAccount()}
	}
}

// Dealer returns a worker's part.
func (g *Grouped) Dealer(w *exec.Worker) *Dealer { return g.dealers[w.ID] }

// Add returns room for a record whose group has this hash, to be filled before the next call.
func (d *Dealer) Add(hash uint64, size int) unsafe.Pointer {
	if d.best.keep > 0 {
		return d.park(hash, size)
	}
	if d.buckets == nil || !d.buckets.Arena(hash).Fits(size) {
		d.makeRoom(size)
	}
	rec := d.buckets.Alloc(hash, size)
	memory.PrefetchAhead(memory.AddressOf(rec), size)
	d.count++
	if d.count <= maxLikeServer {
		d.first = append(d.first, rec)
	}
	return rec
}

func (d *Dealer) makeRoom(size int) {
	if d.buckets == nil {
		d.limit = d.op.grant.PerWorker()
		d.buckets = spill.NewPartitions(&d.op.Layout, &d.account, &d.op.grant.Files, 0, spill.Fanout(d.limit/2, d.account.BlockSize))
	}
	if d.account.Held+d.account.Rounded(record.BlockHeader+size) > d.limit {
		d.spill()
	}
}

func (d *Dealer) spill() {
	d.best.forget(&d.account)
	d.buckets.Spill()
	d.first = nil
}

// bytesIn returns the size of a bucket's records.
func (d *Dealer) bytesIn(bucket int) int {
	bytes := int(d.buckets.OnDisk(bucket).Bytes)
	for _, block := range d.buckets.Arena(uint64(bucket)).Blocks() {
		bytes += cap(block)
	}
	return bytes
}

// Each passes the records to functions that start makes for workers, and frees the
// operator. A worker gets its groups whole and in order. Without GroupKeys there
// is one group, and the calling goroutine gets it.
func (g *Grouped) Each(r *exec.Run, start func(*exec.Worker) func(unsafe.Pointer)) {
	defer g.grant.Release()
	used := slices.DeleteFunc(slices.Clone(g.dealers), func(d *Dealer) bool { return d.buckets == nil })
	if len(used) == 0 {
		return
	}
	count := 0
	for _, d := range used {
		d.sift()
		d.best.forget(&d.account)
		count += d.count
	}
	pieces := used[0].buckets.Len()
	if count <= fewRecords || g.GroupKeys == 0 {
		pieces = 1
	}
	g.makeRoomToSort(r, used, pieces)
	g.LikeServer = len(used) == 1 && len(used[0].first) == count
	sortPieces := func(r *exec.Run, w *exec.Worker) func(piece int) {
		b, consume := g.buffers[w.ID], start(w)
		return func(piece int) {
			g.load(b, used, piece, pieces)
			b.drain(r, consume)
		}
	}
	if g.GroupKeys == 0 {
		sortPieces(r, r.NewWorker(0))(0)
		return
	}
	r.Divide(g.Step, pieces, sortPieces)
}

// load moves the records of one piece to a buffer.
func (g *Grouped) load(b *Buffer, used []*Dealer, piece, pieces int) {
	if g.LikeServer {
		for _, rec := range used[0].first {
			b.addCopy(rec)
		}
		return
	}
	for bucket := piece; bucket < used[0].buckets.Len(); bucket += pieces {
		for _, d := range used {
			d.buckets.Drain(bucket, &b.account, b.addCopy)
		}
	}
}

// makeRoomToSort gives each worker a limit for sorting a piece. If the largest
// would not fit beside the buckets, those go to disk.
func (g *Grouped) makeRoomToSort(r *exec.Run, used []*Dealer, pieces int) {
	held, sizes := 0, make([]int, pieces)
	for _, d := range used {
		held += d.account.Held
		for bucket := range d.buckets.Len() {
			sizes[bucket%pieces] += d.bytesIn(bucket)
		}
	}
	// A block is for reading, and Buffer.grow looks two ahead.
	margin := (spareBlocks + 1) * r.Pool.BlockSize
	bytes := slices.Max(sizes) + 2*r.Pool.BlockSize
	need := bytes + 2*entrySize*(bytes/g.Layout.Size) + margin
	if total := held + need*min(pieces, r.Sizes.Workers); total <= g.grant.PerWorker()*r.Sizes.Workers {
		g.grant.Keep(total)
	} else {
		r.Divide(g.Step, len(used), func(*exec.Run, *exec.Worker) func(int) { return func(i int) { used[i].spill() } })
		g.grant.Shrink(0)
		need = g.grant.PerWorker()
	}
	for _, b := range g.buffers {
		b.limit = need - margin
	}
}

func (b *Buffer) addCopy(rec unsafe.Pointer) {
	bytes := b.op.Layout.Bytes(rec)
	copy(record.Bytes(b.Add(len(bytes)), len(bytes)), bytes)
}

// drain passes the records to consume in order, and leaves the buffer empty.
func (b *Buffer) drain(r *exec.Run, consume func(unsafe.Pointer)) {
	if len(b.runs) > 0 && b.count > 0 {
		b.spillRun(r)
	}
	next := b.sorted(r)
	for i, rec := 0, next(); rec != nil; i, rec = i+1, next() {
		if i%1024 == 0 {
			r.Check()
		}
		consume(rec)
	}
	b.freeMemory()
	b.file.Close()
	b.runs = nil
}
