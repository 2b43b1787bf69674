package spill

import "github.com/pgspecialize/specialize/runtime/internal/base/memory"

// Pages is a file of blocks that can be read in any order, by their numbers.
type Pages struct {
	file   File
	starts []int64
}

// NewPages returns an empty list, which has no file until it is written to.
func NewPages(files *Files) Pages { return Pages{file: File{Files: files}} }

// Append writes a block whose first record.BlockHeader bytes are free.
func (p *Pages) Append(block []byte) {
	if p.file.storage == nil {
		p.file.storage = p.file.Files.create()
		p.file.Files.Batches.Add(1)
	}
	at := p.file.reserve(len(block))
	p.starts = append(p.starts, at.offset)
	p.file.write(&Stream{next: at}, block, slot{})
}

// Read returns a block in buffer, or in a replacement for it of the right size.
func (p *Pages) Read(i int, account *memory.Account, buffer []byte) []byte {
	end := p.file.size
	if i+1 < len(p.starts) {
		end = p.starts[i+1]
	}
	reader := Reader{file: &p.file, account: account, at: slot{p.starts[i], int(end - p.starts[i])}, buffer: buffer}
	return reader.read()
}

// Reset empties the list.
func (p *Pages) Reset() {
	p.file.Close()
	p.starts = p.starts[:0]
}
