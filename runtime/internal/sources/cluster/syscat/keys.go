package syscat

import "github.com/pgspecialize/specialize/internal/sqltext"

type primaryKey struct {
	index      uint32
	attributes []uint16 // numbered from 1
}

func (c *Catalog) readPrimaryKeys() map[uint32]primaryKey {
	keys := map[uint32]primaryKey{}
	c.each(pgIndex, func(r *row) {
		if r.flag("indisprimary") && r.flag("indisvalid") && !r.flag("indisexclusion") {
			attributes, count := vector[uint16](r, "indkey"), uint16(r.int2("indnkeyatts")) // included columns come last
			keys[r.oid("indrelid")] = primaryKey{r.oid("indexrelid"), attributes[:min(len(attributes), int(count))]}
		}
	})
	return keys
}

// PrimaryKey returns the names of the columns in a table's primary key.
func (c *Catalog) PrimaryKey(class *Class) (names []string) {
	for _, number := range c.primaryKeys()[class.OID].attributes {
		if number < 1 || int(number) > len(class.Attributes) {
			panic(corrupt("%s has no row for attribute %d, which is in the primary key of %s", c.pathOf(pgAttribute), number, class.Name))
		}
		names = append(names, class.Attributes[number-1].Name)
	}
	return names
}

// Attribute returns the attribute with a number, counted from 1.
func (class *Class) Attribute(number int) *Attribute {
	if number < 1 || number > len(class.Attributes) {
		panic(corrupt("%s has no attribute %d", class.Name, number))
	}
	return &class.Attributes[number-1]
}

// PartitionKey is the key of a partitioned table.
type PartitionKey struct {
	Strategy    byte
	Parts       []KeyPart
	Expressions string // a node tree: the list of those of the parts without a Column
}

// KeyPart is one column or expression of a partition key.
type KeyPart struct {
	Column    *Attribute
	Collation uint32
	Class     *sqltext.Name // of operators; nil for the type's default
}

// PartitionKey returns the key of a partitioned table.
func (c *Catalog) PartitionKey(class *Class) *PartitionKey {
	key := c.partitionKeys()[class.OID]
	if key == nil {
		panic(corrupt("%s has no row for the partition key of %s", c.pathOf(pgPartitionedTable), class.Name))
	}
	return key
}

func (c *Catalog) readPartitionKeys() map[uint32]*PartitionKey {
	operatorClasses := map[uint32]*sqltext.Name{}
	c.each(pgOpclass, func(r *row) {
		if !r.flag("opcdefault") {
			operatorClasses[r.oid("oid")] = new(c.qualify(r.oid("opcnamespace"), r.text("opcname")))
		}
	})
	keys := map[uint32]*PartitionKey{}
	c.each(pgPartitionedTable, func(r *row) {
		class := c.Relation(r.oid("partrelid"))
		if class == nil {
			return
		}
		key := &PartitionKey{Strategy: r.char("partstrat"), Expressions: r.text("partexprs")}
		numbers, classes, collations := vector[uint16](r, "partattrs"), vector[uint32](r, "partclass"), vector[uint32](r, "partcollation")
		if len(numbers) == 0 || len(classes) != len(numbers) || len(collations) != len(numbers) ||
			key.Strategy != 'r' && key.Strategy != 'l' && key.Strategy != 'h' {
			panic(corrupt("%s has an invalid partition key", class.Name))
		}
		for i, number := range numbers {
			part := KeyPart{Collation: collations[i], Class: operatorClasses[classes[i]]}
			if number != 0 {
				part.Column = class.Attribute(int(number))
			}
			key.Parts = append(key.Parts, part)
		}
		keys[class.OID] = key
	})
	return keys
}
