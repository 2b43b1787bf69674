package syscat

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/toast"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

const fileMapName = "pg_filenode.map"

// fileMap names the files of the catalogs that are needed to read pg_class.
type fileMap struct {
	dir   files.Path
	pairs []byte // of an OID and a file number
}

func readFileMap(dir files.Path) fileMap {
	const magic, headerSize, pairSize = 0x592717, 8, 8
	path := dir.Join(fileMapName)
	data, err := path.Head(control.SmallFileSize)
	fault.Check(err)
	crcOffset := len(data) - 4
	if len(data) == 512 { // older versions pad it to a disk sector
		crcOffset -= 4
	}
	if crcOffset < headerSize || !control.HasCRC(data, crcOffset) || binary.LittleEndian.Uint32(data) != magic {
		fault.Check(fmt.Errorf("%s is damaged or truncated: its checksum does not match", path))
	}
	count := min(binary.LittleEndian.Uint32(data[4:]), uint32(crcOffset-headerSize)/pairSize)
	return fileMap{dir, data[headerSize:][:count*pairSize]}
}

func (m fileMap) path(oid uint32) files.Path {
	for pairs := m.pairs; len(pairs) > 0; pairs = pairs[8:] {
		if binary.LittleEndian.Uint32(pairs) == oid {
			return m.dir.Join(decimal(binary.LittleEndian.Uint32(pairs[4:])))
		}
	}
	panic(corrupt("%s has no file for relation %d", m.dir.Join(fileMapName), oid))
}

func decimal(oid uint32) string { return strconv.FormatUint(uint64(oid), 10) }

// folder returns where the database keeps its files in a tablespace.
func (c *Catalog) folder(tablespace uint32) files.Path {
	const defaultTablespace = 1663
	if tablespace == defaultTablespace {
		return c.Dir.Join("base", decimal(c.oid))
	}
	version := fmt.Sprintf("PG_%d_%d", c.Control.Major, c.Control.CatalogVersion)
	return c.Dir.Join("pg_tblspc", decimal(tablespace), version, decimal(c.oid))
}

func (c *Catalog) path(class *Class) files.Path {
	const sharedTablespace = 1664
	switch {
	case class.tablespace == sharedTablespace:
		return c.sharedMap.path(class.OID)
	case class.file == 0:
		return c.fileMap.path(class.OID)
	case class.tablespace == 0:
		return c.fileMap.dir.Join(decimal(class.file))
	}
	return c.folder(class.tablespace).Join(decimal(class.file))
}

func (c *Catalog) tableAt(path files.Path) blocks.Relation {
	relation, err := c.Blocks.Table(path)
	fault.Check(err)
	return relation
}

// Heap returns the blocks of a relation that stores rows in a heap.
func (c *Catalog) Heap(class *Class) blocks.Relation {
	const heapMethod = 2
	switch {
	case class.Kind == ForeignTable:
		panic(fault.Newf(fault.FeatureNotSupported, "%s is a foreign table: its rows are not in the data directory", class.Name))
	case class.method != heapMethod && class.Kind != Sequence:
		panic(fault.Newf(fault.FeatureNotSupported, "%s uses the access method %q, and only heap is supported",
			class.Name, c.names(pgAm, "amname", "")[class.method].Name))
	case !class.populated:
		panic(fault.Newf("55000", "materialized view %q has not been populated", class.Name.Name))
	}
	return c.tableAt(c.path(class))
}

// ToastTable returns the blocks of the TOAST table with an OID.
func (c *Catalog) ToastTable(oid uint32) toast.Table {
	class, key := c.classes[oid], c.primaryKeys()[oid]
	if class == nil || class.Kind != toastTable || key.index == 0 {
		panic(fault.Newf(fault.DataCorrupted, "damaged TOAST pointer: relation %d is not a TOAST table", oid))
	}
	index, err := c.Blocks.Index(c.path(c.mustClass(key.index)))
	fault.Check(err)
	return toast.Table{Chunks: c.Heap(class), Index: index}
}
