package wal

import (
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/pglz"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// Manager is the part of the server that wrote a record.
type Manager uint8

// The resource managers that bear on the rows of tables.
const (
	XLOG        Manager = 0
	Transaction Manager = 1
	Storage     Manager = 2
	CLOG        Manager = 3
	Database    Manager = 4
	MultiXact   Manager = 6
	RelMap      Manager = 7
	Heap2       Manager = 9
	Heap        Manager = 10
	Sequence    Manager = 15
)

// IsIndex reports whether m is one of the built-in index methods.
func (m Manager) IsIndex() bool {
	const btree, brin = 11, 17
	return m >= btree && m <= brin && m != Sequence
}

// Header is a record without its blocks.
type Header struct {
	Previous, Start, End LSN
	XID                  uint32
	Manager              Manager
	Info                 uint8 // the manager's four bits
	Main                 Fields
}

// Record is one entry of the log.
type Record struct {
	Header
	Blocks []Block
}

// The forks of a relation that hold rows.
const (
	MainFork = 0
	InitFork = 3
)

// Block is what a record says of one page.
type Block struct {
	Locator  blocks.Locator
	Number   uint32
	ID, Fork uint8
	Init     bool // the page starts empty
	Image    Image
	Data     Fields
}

// Compression is how an image is stored.
type Compression uint8

// The methods, by their flags since version 15.
const (
	pglzImage Compression = 0x04
	lz4Image  Compression = 0x08
	zstdImage Compression = 0x10
)

// Image is a copy of a page, without the hole in its middle.
type Image struct {
	Bytes               []byte
	HoleStart, HoleSize uint16
	Compression         Compression
	Apply               bool // or else it is only for checking
}

// decode reads what follows a record's header. It raises its errors.
func (r *Record) decode(body Fields, major int) {
	const lastBlockID, topLevelXID, origin, longMain, shortMain = 32, 252, 253, 254, 255
	var sizes [lastBlockID + 1]struct{ image, data uint16 }
	r.Blocks = r.Blocks[:0]
	payload, mainSize := 0, -1
	for len(body) > payload && mainSize < 0 {
		switch id := body.Byte(); {
		case id == shortMain:
			mainSize = int(body.Byte())
		case id == longMain:
			mainSize = int(body.Word())
		case id == origin:
			body.Half()
		case id == topLevelXID:
			body.Word()
		case id > lastBlockID || len(r.Blocks) > 0 && id <= r.Blocks[len(r.Blocks)-1].ID:
			panic(fault.Corruptf("it has a block with the invalid id %d", id))
		default:
			size := &sizes[len(r.Blocks)]
			size.image, size.data = r.decodeBlock(id, &body, major)
			payload += int(size.image) + int(size.data)
		}
	}
	if len(body) != payload+max(0, mainSize) {
		panic(fault.Corruptf("its parts do not add up to its length"))
	}
	for i := range r.Blocks {
		b := &r.Blocks[i]
		b.Image.Bytes, b.Data = body.Bytes(int(sizes[i].image)), body.Bytes(int(sizes[i].data))
	}
	r.Main = body
}

func (r *Record) decodeBlock(id uint8, body *Fields, major int) (imageSize, dataSize uint16) {
	const forkMask, hasImage, willInit, sameRelation = 0x0f, 0x10, 0x40, 0x80
	flags, dataSize := body.Byte(), body.Half()
	r.Blocks = append(r.Blocks, Block{ID: id, Fork: flags & forkMask, Init: flags&willInit != 0})
	b := &r.Blocks[len(r.Blocks)-1]
	if flags&hasImage != 0 {
		imageSize = b.Image.decode(body, major)
	}
	switch {
	case flags&sameRelation == 0:
		b.Locator = body.Locator()
	case len(r.Blocks) == 1:
		panic(fault.Corruptf("its first block names no relation"))
	default:
		b.Locator = r.Blocks[len(r.Blocks)-2].Locator
	}
	b.Locator.Init, b.Number = b.Fork == InitFork, body.Word()
	return imageSize, dataSize
}

func (m *Image) decode(body *Fields, major int) (size uint16) {
	const hasHole, apply, methods = 0x01, 0x02, pglzImage | lz4Image | zstdImage
	size, m.HoleStart = body.Half(), body.Half()
	flags := body.Byte()
	if major == 14 { // which has these two the other way round
		flags = flags&hasHole | flags>>1&apply | flags<<1&byte(pglzImage)
	}
	m.Apply, m.Compression = flags&apply != 0, Compression(flags)&methods
	if m.Compression == 0 {
		m.HoleSize = heap.PageSize - size
	} else if flags&hasHole != 0 {
		m.HoleSize = body.Half()
	}
	return size
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true)) // the options are valid
	return decoder
})

// Restore writes the image to a page.
func (m *Image) Restore(page *heap.Block) error {
	start, end := int(m.HoleStart), int(m.HoleStart)+int(m.HoleSize)
	if end > heap.PageSize {
		return fault.Corruptf("its image has a hole beyond the end of the page")
	}
	size := heap.PageSize - int(m.HoleSize)
	content, whole := page[:size:size], false
	switch m.Compression {
	case 0:
		content, whole = m.Bytes, len(m.Bytes) == size
	case pglzImage:
		whole = pglz.Decompress(content, chars.View(m.Bytes))
	case lz4Image:
		n, err := lz4.UncompressBlock(m.Bytes, content)
		whole = err == nil && n == size
	case zstdImage:
		var err error
		content, err = zstdDecoder().DecodeAll(m.Bytes, content[:0])
		whole = err == nil && len(content) == size
	}
	if !whole {
		return fault.Corruptf("its image of the page is damaged")
	}
	copy(page[end:], content[start:])
	copy(page[:start], content)
	clear(page[start:end])
	return nil
}

// Blame adds a record's position to an error.
func (h *Header) Blame(err error) error {
	return fmt.Errorf("the log's record at %s: %w", h.Start, err)
}

// Unknown returns the error for a record that replay does not understand.
func (h *Header) Unknown() error {
	return fmt.Errorf("it is of an unknown kind (resource manager %d, operation 0x%02X)", h.Manager, h.Info)
}
