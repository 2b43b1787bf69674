// Package syscat reads the system catalogs of one database in a data directory.
// Apart from Open, its functions raise their errors.
package syscat

import (
	"sync"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// FirstUserOID is above the OID of everything that initdb makes.
const FirstUserOID = 16384

// Catalog is the schema of one database. Several goroutines may use it.
type Catalog struct {
	Cluster
	Name string
	// Databases are the cluster's, other than templates.
	Databases []string
	// Settings has the database's Encoding, Collation, SourceZone and EnumLabels.
	eval.Settings
	SearchPath string // empty if it is not known
	// Relations are the users' tables and views, by OID.
	Relations []*Class
	Ranges    []Range

	oid, owner         uint32
	fileMap, sharedMap fileMap
	schemas            map[uint32]string
	classes            map[uint32]*Class
	types              schema.Types
	rowClasses         map[uint32]*Class // by the OID of their row type

	// Few queries need these, so they are read on first use.
	primaryKeys   func() map[uint32]primaryKey
	partitionKeys func() map[uint32]*PartitionKey
	indexes       func() map[uint32][]Index
}

// Open reads the catalogs that every query needs. An empty name means the default database.
func Open(cluster Cluster, name string) (*Catalog, error) {
	c := &Catalog{Cluster: cluster}
	c.primaryKeys, c.partitionKeys = untilRead(c.readPrimaryKeys), untilRead(c.readPartitionKeys)
	c.indexes = untilRead(c.readIndexes)
	return fault.Try(func() *Catalog {
		c.sharedMap = c.readFileMap(blocks.Shared)
		databases := c.readDatabases()
		for _, d := range databases {
			if !d.template && !d.invalid {
				c.Databases = append(c.Databases, d.name)
			}
		}
		chosen, err := chooseDatabase(databases, name)
		fault.Check(err)
		c.Encoding, err = chosen.readableEncoding()
		fault.Check(err)
		c.oid, c.owner, c.Name, c.Collation = chosen.oid, chosen.owner, chosen.name, chosen.collation
		c.fileMap = c.readFileMap(blocks.Folder{Tablespace: chosen.tablespace, Database: chosen.oid})
		c.readClasses()
		c.readAttributes()
		c.readInheritance()
		c.readTypes()
		c.readEnums()
		c.StoredRow = c.storedRow
		c.Objects = &objects{catalog: c, names: map[string]map[uint32]string{}}
		c.readSettings()
		return c
	})
}

// untilRead is sync.OnceValue, except that a read which was cancelled, or lost its connection, is made again.
func untilRead[T any](read func() map[uint32]T) func() map[uint32]T {
	var mutex sync.Mutex
	var byOID map[uint32]T
	return func() map[uint32]T {
		mutex.Lock()
		defer mutex.Unlock()
		if byOID == nil {
			byOID = read()
		}
		return byOID
	}
}

func (c *Catalog) qualify(schema uint32, name string) sqltext.Name {
	return sqltext.Name{Schema: c.schemas[schema], Name: name}
}

// names reads the name of each object in a catalog.
func (c *Catalog) names(d definition, name, schema string) map[uint32]sqltext.Name {
	names := map[uint32]sqltext.Name{}
	c.each(d, func(r *row) { names[r.oid("oid")] = c.qualify(r.oid(schema), r.text(name)) })
	return names
}
