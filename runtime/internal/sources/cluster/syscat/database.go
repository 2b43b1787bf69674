package syscat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

type database struct {
	oid, tablespace, owner uint32
	name, collation        string
	encoding               int32
	template, invalid      bool
}

func (c *Catalog) readDatabases() (databases []database) {
	const beingDropped = -2
	c.eachIn(c.sharedMap.locate(pgDatabase.oid), pgDatabase, func(r *row) {
		locale := table.Locale{
			Provider: r.char("datlocprovider"), Name: cmp.Or(r.text("datlocale"), r.text("datcollate")),
			Ctype: r.text("datctype"), Rules: r.text("daticurules"),
		}
		databases = append(databases, database{
			oid: r.oid("oid"), owner: r.oid("datdba"), tablespace: r.oid("dattablespace"),
			name: r.text("datname"), collation: locale.String(),
			encoding: r.int4("encoding"), template: r.flag("datistemplate"), invalid: r.int4("datconnlimit") == beingDropped,
		})
	})
	slices.SortFunc(databases, func(a, b database) int { return strings.Compare(a.name, b.name) })
	return databases
}

// chooseDatabase finds a database by name. The default is the only user
// database, or postgres if there is none.
func chooseDatabase(databases []database, name string) (database, error) {
	var all, users []string
	for _, d := range databases {
		all = append(all, d.name)
		if !d.template && !d.invalid && table.IsUserDatabase(d.name) {
			users = append(users, d.name)
		}
	}
	name, err := table.ChooseDatabase(name, all, users)
	if err != nil {
		return database{}, err
	}
	index := slices.Index(all, name)
	if databases[index].invalid {
		return database{}, fmt.Errorf("database %q is invalid: it was partly dropped", name)
	}
	return databases[index], nil
}

// encodingNames lists the server encodings by number.
const encodingNames = `SQL_ASCII EUC_JP EUC_CN EUC_KR EUC_TW EUC_JIS_2004 UTF8 MULE_INTERNAL LATIN1 LATIN2 LATIN3
	LATIN4 LATIN5 LATIN6 LATIN7 LATIN8 LATIN9 LATIN10 WIN1256 WIN1258 WIN866 WIN874 KOI8R WIN1251 WIN1252 ISO_8859_5
	ISO_8859_6 ISO_8859_7 ISO_8859_8 WIN1250 WIN1253 WIN1254 WIN1255 WIN1257 KOI8U`

func (d database) readableEncoding() (eval.Encoding, error) {
	name := fmt.Sprint("number ", d.encoding)
	if names := strings.Fields(encodingNames); d.encoding >= 0 && int(d.encoding) < len(names) {
		name = names[d.encoding]
	}
	return table.DatabaseEncoding(d.name, name)
}
