package relfile

import (
	"errors"
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// fetcher has at most one segment open.
type fetcher struct {
	relation *relation
	file     files.File
	segment  uint32
	mapping  []byte // of the file, once it has been viewed
	unmap    func([]byte) error
}

func (r *relation) NewFetcher() blocks.Fetcher { return &fetcher{relation: r} }

func (r *fetcher) Close() {
	if r.mapping != nil {
		_ = r.unmap(r.mapping)
		r.mapping = nil
	}
	if r.file != nil {
		_ = r.file.Close() // only read
		r.file = nil
	}
}

func (r *fetcher) open(segment uint32) (err error) {
	if r.file == nil || r.segment != segment {
		r.Close()
		r.segment = segment
		r.file, err = r.relation.segmentPath(segment).Open()
	}
	return err
}

func (r *fetcher) Fetch(buffer []byte, block uint32) error {
	relation := r.relation
	for len(buffer) > 0 {
		segment, first := block/relation.segmentBlocks, block%relation.segmentBlocks
		if err := r.open(segment); err != nil {
			return relation.At(block, err)
		}
		want := min(int64(len(buffer)), int64(relation.segmentBlocks-first)*heap.PageSize)
		offset := int64(first) * heap.PageSize
		present := want
		if relation.copiedBy != 0 {
			present = max(0, min(want, relation.sizes[segment]-offset))
			clear(buffer[present:want])
		}
		size, err := r.file.ReadAt(buffer[:present], offset)
		if int64(size) == present {
			size, err = int(want), nil
		}
		block, buffer = block+uint32(size/heap.PageSize), buffer[size:]
		if errors.Is(err, io.EOF) {
			err = errors.New("the file is truncated: it ends before this block")
		}
		if err != nil {
			return relation.At(block, err)
		}
	}
	return nil
}
