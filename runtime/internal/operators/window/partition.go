package window

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Partition is one worker's rows. They are added, and then Next goes through them.
// Positions count from zero.
type Partition struct {
	Position int64 // of the current row
	// The current row's peers lie from PeersStart to before PeersEnd, and
	// PeerGroup sets of peers come before them.
	PeersStart, PeersEnd, PeerGroup int64

	rows   *store
	config *Config
	// lastPeers is where the peers of the last row start. Next pauses at the position pause, and Ready waits for due rows.
	lastPeers, pause, due int64
	current, ahead        reader
	cursors               []Cursor
	totals                []totals
	_                     [64]byte // keeps the next worker's counters off this cache line
}

func newPartition(rows *store, config *Config) *Partition {
	p := &Partition{rows: rows, config: config, cursors: make([]Cursor, config.Cursors), totals: make([]totals, config.Totals)}
	p.current.rows, p.ahead.rows = rows, rows
	for i := range p.cursors {
		p.cursors[i].rows = rows
	}
	p.reset()
	return p
}

// Add returns room for a row, to be filled before the next call.
func (p *Partition) Add(isPeerOfLast bool, size int) unsafe.Pointer {
	if isPeerOfLast {
		return p.rows.add(0, size)
	}
	p.lastPeers = p.rows.count
	return p.rows.add(firstPeer, size)
}

// Last returns the row last added, or nil if the partition is empty.
func (p *Partition) Last() unsafe.Pointer { return p.rows.last }

// Len returns the number of rows.
func (p *Partition) Len() int64 { return p.rows.count }

// streamRows is how many rows come between two turns of a partition that streams.
const streamRows = 512

// Ready is for a partition that Streams. It reports whether Next should now go through the rows whose results are settled.
func (p *Partition) Ready() bool { return p.rows.count >= p.due && p.startTurn() }

func (p *Partition) startTurn() bool {
	p.due, p.pause = p.rows.count+streamRows, p.rows.count-p.config.Ahead
	if p.config.Peers {
		p.pause = min(p.pause, p.lastPeers)
	}
	p.pause = max(p.pause, p.Position+1)
	p.rows.dropBefore(p.Position - p.config.Behind)
	return true
}

// Next returns the next row, or nil at the end of a turn. Outside a turn it goes on
// to the last row, and then empties the partition.
func (p *Partition) Next() unsafe.Pointer {
	if p.Position+1 == p.pause {
		p.pause = -1
		p.forgetPages()
		return nil
	}
	p.Position++
	if p.Position == p.rows.count {
		p.reset()
		return nil
	}
	if p.config.Peers && p.Position == p.PeersEnd {
		p.PeersStart, p.PeersEnd = p.Position, p.ahead.peersEnd(p.Position)
		p.PeerGroup++
	}
	return p.current.record(p.Position)
}

func (p *Partition) reset() {
	p.Position, p.PeersEnd, p.PeerGroup = -1, 0, -1
	p.lastPeers, p.pause, p.due = 0, -1, streamRows
	p.forgetPages()
	p.rows.reset()
	for i := range p.cursors {
		c := &p.cursors[i]
		c.Position, c.peerGroup, c.tiles = 0, 0, 0
	}
	for i := range p.totals {
		p.totals[i].reset()
	}
}

// forgetPages comes before rows are added, which may move pages.
func (p *Partition) forgetPages() {
	p.current.count, p.ahead.count = 0, 0
	for i := range p.cursors {
		p.cursors[i].count = 0
	}
	for i := range p.totals {
		t := &p.totals[i]
		for j := range t.frame.count {
			t.sliders[j].head.count, t.sliders[j].tail.count = 0, 0
		}
	}
}

// RowNumber is row_number().
func (p *Partition) RowNumber() int64 { return p.Position + 1 }

// Rank is rank().
func (p *Partition) Rank() int64 { return p.PeersStart + 1 }

// DenseRank is dense_rank().
func (p *Partition) DenseRank() int64 { return p.PeerGroup + 1 }

// PercentRank is percent_rank().
func (p *Partition) PercentRank() float64 {
	return float64(p.PeersStart) / float64(max(p.Len()-1, 1))
}

// CumeDist is cume_dist().
func (p *Partition) CumeDist() float64 { return float64(p.PeersEnd) / float64(p.Len()) }

// Lag returns the position that lag() reads.
func (p *Partition) Lag(offset int32) int64 { return p.Position - int64(offset) }

// Lead returns the position that lead() reads.
func (p *Partition) Lead(offset int32) int64 { return p.Position + int64(offset) }

var errTiles = fault.Newf("22014", "argument of ntile must be greater than zero")

// Tile is ntile(). As on the server, the first row whose argument is not NULL
// decides the number of tiles, and begins the first of them.
func (p *Partition) Tile(c *Cursor, tiles int32, tilesNull bool) (tile int32, null bool) {
	if c.tiles == 0 {
		if tilesNull {
			return 0, true
		}
		if tiles <= 0 {
			panic(errTiles)
		}
		c.tiles, c.Position = int64(tiles), p.Position
	}
	row, size, larger := p.Position-c.Position, p.Len()/c.tiles, p.Len()%c.tiles
	if row < larger*(size+1) {
		return int32(row/(size+1)) + 1, false
	}
	return int32((row-larger)/size) + 1, false
}

// Cursor returns one of the cursors that the Config asked for.
func (p *Partition) Cursor(i int) *Cursor { return &p.cursors[i] }

// Cursor is the place in a partition of one function, or of one edge of a frame.
// A row that it returns is valid until its next use.
type Cursor struct {
	reader
	Position  int64
	peerGroup int64 // of the row at Position, for SeekGroup
	tiles     int64 // for Tile
}

// At returns the row at a position, or nil if the partition has none.
func (c *Cursor) At(position int64) unsafe.Pointer {
	if uint64(position) >= uint64(c.rows.count) {
		return nil
	}
	return c.record(position)
}

// Row returns the row at Position, or nil past the last.
func (c *Cursor) Row() unsafe.Pointer { return c.At(c.Position) }

// Advance moves to the next row, and returns it.
func (c *Cursor) Advance() unsafe.Pointer {
	c.Position++
	return c.Row()
}

// SeekGroup moves on to the first row that has this many sets of peers before it, and returns its position.
func (c *Cursor) SeekGroup(peerGroup int64) int64 {
	for ; c.peerGroup < peerGroup && c.Position < c.rows.count; c.peerGroup++ {
		c.Position = c.peersEnd(c.Position)
	}
	return c.Position
}
