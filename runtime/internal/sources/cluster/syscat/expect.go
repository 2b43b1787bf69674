package syscat

import (
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// This file names relations before they are read, so that one pass through a compressed backup can get them all.

// consulted are the catalogs that opening a database may read.
var consulted = []*definition{
	&pgDatabase, &pgClass, &pgAttribute, &pgType, &pgNamespace, &pgInherits, &pgEnum, &pgCollation, &pgIndex, &pgConstraint,
	&pgPartitionedTable, &pgOpclass, &pgAttrdef, &pgRewrite, &pgOperator, &pgProc, &pgAuthID, &pgAuthMembers, &pgDBRoleSetting,
	&pgAm, &pgRange, &pgTablespace, &pgLanguage, &pgDepend, &pgTSConfig, &pgTSDict, &pgStatistic,
}

// consultedToast are the TOAST tables of those, each of which is followed by its index.
var consultedToast = []uint32{2830, 2832, 2836, 2838, 2840, 2966, 4165, 6175}

// IsCatalogFile reports whether opening a database may read the file with a number, if no catalog has been rewritten.
func IsCatalogFile(number uint32) bool {
	return slices.ContainsFunc(consulted, func(d *definition) bool { return d.oid == number }) ||
		slices.Contains(consultedToast, number) || slices.Contains(consultedToast, number-1)
}

func (c *Catalog) expectCatalogs() {
	for oid, class := range c.classes {
		if oid < FirstUserOID && IsCatalogFile(oid) {
			c.Expect(class, false)
		}
	}
}

// Expect says that a table is likely to be read, and perhaps its large values.
func (c *Catalog) Expect(class *Class, withToast bool) {
	if _, onDisk := c.Dir.OnDisk(); onDisk {
		return
	}
	_ = fault.Catch(func() { // reading the table will say what is wrong
		c.Blocks.Expect(c.locate(class))
		if withToast && class.toast != 0 {
			c.Expect(c.mustClass(class.toast), false)
			c.Expect(c.mustClass(c.primaryKeys()[class.toast].index), false)
		}
	})
}
