package syscat

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/relfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/toast"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// fileMap names the files of the catalogs that are needed to read pg_class.
type fileMap struct {
	folder blocks.Folder
	path   files.Path
	pairs  []byte // of an OID and a file number
}

func (c *Catalog) readFileMap(folder blocks.Folder) fileMap {
	const magic, headerSize, pairSize = 0x592717, 8, 8
	path := c.layout().Folder(folder).Join(relfile.FileMapName)
	data, err := c.Blocks.FileMap(folder)
	fault.Check(err)
	crcOffset := len(data) - 4
	if len(data) == 512 { // older versions pad it to a disk sector
		crcOffset -= 4
	}
	if crcOffset < headerSize || !control.HasCRC(data, crcOffset) || binary.LittleEndian.Uint32(data) != magic {
		fault.Check(fmt.Errorf("%s is damaged or truncated: its checksum does not match", path))
	}
	count := min(binary.LittleEndian.Uint32(data[4:]), uint32(crcOffset-headerSize)/pairSize)
	return fileMap{folder, path, data[headerSize:][:count*pairSize]}
}

func (m fileMap) locate(oid uint32) blocks.Locator {
	for pairs := m.pairs; len(pairs) > 0; pairs = pairs[8:] {
		if binary.LittleEndian.Uint32(pairs) == oid {
			return blocks.Locator{Folder: m.folder, Number: binary.LittleEndian.Uint32(pairs[4:])}
		}
	}
	panic(corrupt("%s has no file for relation %d", m.path, oid))
}

func (c *Catalog) locate(class *Class) blocks.Locator {
	switch {
	case class.tablespace == blocks.Shared.Tablespace:
		return c.sharedMap.locate(class.OID)
	case class.file == 0:
		return c.fileMap.locate(class.OID)
	}
	folder := blocks.Folder{Tablespace: cmp.Or(class.tablespace, c.fileMap.folder.Tablespace), Database: c.oid}
	return blocks.Locator{Folder: folder, Number: class.file, Init: class.Unlogged && c.Replay != nil}
}

func (c *Catalog) locatorOf(d definition) blocks.Locator { return c.locate(c.mustClass(d.oid)) }

// pathOf returns the file of one of the database's catalogs, for messages.
func (c *Catalog) pathOf(d definition) files.Path {
	if d.oid == pgClass.oid { // whose own row may be what is missing
		return c.layout().Path(c.fileMap.locate(d.oid))
	}
	return c.layout().Path(c.locatorOf(d))
}

func (c *Catalog) tableAt(locator blocks.Locator) blocks.Relation {
	relation, err := c.Blocks.Table(locator)
	fault.Check(err)
	return relation
}

// HasHeap reports whether a relation is a table or a materialized view with rows of its own in a heap.
func (c *Class) HasHeap() bool {
	return (c.Kind == Table || c.Kind == MaterializedView) && c.method == heapMethod && c.populated
}

// ToastOf returns the relation that holds a table's large values, or nil.
func (c *Catalog) ToastOf(class *Class) *Class { return c.classes[class.toast] }

const heapMethod = 2

// Heap returns the blocks of a relation that stores rows in a heap.
func (c *Catalog) Heap(class *Class) blocks.Relation {
	switch {
	case class.Kind == ForeignTable:
		panic(fault.Newf(fault.FeatureNotSupported, "%s is a foreign table: its rows are not in the data directory", class.Name))
	case class.method != heapMethod && class.Kind != Sequence:
		panic(fault.Newf(fault.FeatureNotSupported, "%s uses the access method %q, and only heap is supported",
			class.Name, c.names(pgAm, "amname", "")[class.method].Name))
	case !class.populated:
		panic(fault.Newf("55000", "materialized view %q has not been populated", class.Name.Name))
	}
	return c.tableAt(c.locate(class))
}

// ToastTable returns the blocks of the TOAST table with an OID.
func (c *Catalog) ToastTable(oid uint32) toast.Table {
	class, key := c.classes[oid], c.primaryKeys()[oid]
	if class == nil || class.Kind != toastTable || key.index == 0 {
		panic(fault.Newf(fault.DataCorrupted, "damaged TOAST pointer: relation %d is not a TOAST table", oid))
	}
	index := c.IndexBlocks(c.mustClass(key.index))
	found := toast.Table{Chunks: c.Heap(class), Index: index}
	if c.Replay != nil {
		found.Surveys = &class.surveys
	}
	return found
}
