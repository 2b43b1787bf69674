package archive

import (
	"io"
)

// BlockEnd is how every block of a custom archive ends: the number zero.
const BlockEnd = "\x00\x00\x00\x00\x00"

const (
	tableBlock        = 1
	largeObjectsBlock = 3
)

// Block is the data of one entry of a custom archive. It reads as the bytes of
// its chunks, still compressed.
type Block struct {
	ID           int
	chunk        piece
	largeObjects bool
	ended        bool
}

// Block reads the start of the next block, or returns io.EOF.
func (r *Reader) Block() (*Block, error) {
	if _, err := r.stream.Peek(1); err != nil {
		return nil, err
	}
	kind := r.byte()
	if kind != tableBlock && kind != largeObjectsBlock {
		r.damaged("a block has the unknown type %d", kind)
	}
	return &Block{ID: r.int(), chunk: piece{r: r}, largeObjects: kind == largeObjectsBlock}, r.err
}

func (b *Block) nextChunk() {
	r := b.chunk.r
	size := r.int()
	if size < 0 {
		r.damaged("a chunk has %d bytes", size)
	}
	b.chunk.left, b.ended = int64(max(0, size)), size <= 0
}

// Read joins chunks for as long as that needs no wait: an uncompressed
// archive has one for each row.
func (b *Block) Read(p []byte) (total int, _ error) {
	r := b.chunk.r
	for r.err == nil && !b.ended && total < len(p) && (total == 0 || r.stream.Buffered() > len(BlockEnd)) {
		if b.chunk.left == 0 {
			b.nextChunk()
			continue
		}
		n, err := b.chunk.Read(p[total:])
		total += n
		if n == 0 || err != nil {
			break
		}
	}
	if r.err == nil && b.ended {
		return total, io.EOF
	}
	return total, r.err
}

// Skip passes what is left of the block.
func (b *Block) Skip() error {
	r := b.chunk.r
	if !b.largeObjects {
		b.skipChunks()
		return r.err
	}
	for oid := r.int(); oid != 0; oid = r.int() {
		b.ended = false
		b.skipChunks()
	}
	return r.err
}

func (b *Block) skipChunks() {
	for !b.ended {
		b.chunk.skip()
		b.nextChunk()
	}
}
