package syscat

import (
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// definition is the layout of one system catalog, up to the last column needed.
type definition struct {
	oid uint32
	// columns lists "name type", then any versions as "14", "14-16" or "17-".
	// A name that starts with an underscore is stepped over.
	columns string
	// toasts is false for the catalogs that finding a TOAST table depends on.
	toasts bool
}

var (
	pgDatabase = definition{oid: 1262, columns: `oid oid, datname name, datdba oid, encoding int4,
		datcollate name 14, datctype name 14, datlocprovider char 15-, datistemplate bool, _datallowconn bool,
		_dathasloginevt bool 17-, datconnlimit int4, _datlastsysoid oid 14, _datfrozenxid oid, _datminmxid oid,
		dattablespace oid, datcollate text 15-, datctype text 15-, datlocale text 15-, daticurules text 16-`}

	pgClass = definition{oid: 1259, columns: `oid oid, relname name, relnamespace oid, _reltype oid, _reloftype oid,
		relowner oid, relam oid, relfilenode oid, reltablespace oid, relpages int4, reltuples float4,
		_relallvisible int4, _relallfrozen int4 18-, reltoastrelid oid, _relhasindex bool, _relisshared bool,
		relpersistence char, relkind char, relnatts int2, _relchecks int2, _relhasrules bool, _relhastriggers bool,
		_relhassubclass bool, relrowsecurity bool, relforcerowsecurity bool, relispopulated bool,
		_relreplident char, _relispartition bool, _relrewrite oid, _relfrozenxid oid, _relminmxid oid,
		_relacl array 14-15, _relacl array8 16-, reloptions array, relpartbound text`}

	pgAttribute = definition{oid: 1249, columns: `attrelid oid, attname name, atttypid oid, _attstattarget int4 14-15,
		attlen int2, attnum int2, _attndims int4 14-15, _attcacheoff int4 14-17, atttypmod int4, _attndims int2 16-,
		_attbyval bool, attalign char, _attstorage char, _attcompression char, attnotnull bool, _atthasdef bool,
		atthasmissing bool, _attidentity char, attgenerated char, attisdropped bool, _attislocal bool,
		_attinhcount int4 14-15, _attinhcount int2 16-, _attstattarget int2 16, attcollation oid, _attstattarget int2 17-,
		_attacl array 14-15, _attacl array8 16-, _attoptions array, _attfdwoptions array, attmissingval array8`}

	pgType = definition{oid: 1247, columns: `oid oid, typname name, typnamespace oid, _typowner oid, _typlen int2,
		_typbyval bool, typtype char, _typcategory char, _typispreferred bool, _typisdefined bool, _typdelim char,
		typrelid oid, _typsubscript oid, typelem oid, typarray oid, _typinput oid, _typoutput oid, _typreceive oid,
		_typsend oid, _typmodin oid, _typmodout oid, _typanalyze oid, _typalign char, _typstorage char,
		typnotnull bool, typbasetype oid, typtypmod int4, _typndims int4, typcollation oid`}

	pgNamespace = definition{oid: 2615, columns: `oid oid, nspname name`}

	pgInherits = definition{oid: 2611, columns: `inhrelid oid, inhparent oid, inhseqno int4, inhdetachpending bool`}

	pgEnum = definition{oid: 3501, columns: `oid oid, enumtypid oid, enumsortorder float4, enumlabel name`}

	pgCollation = definition{oid: 3456, toasts: true, columns: `oid oid, collname name, collnamespace oid, _collowner oid,
		collprovider char, collisdeterministic bool, _collencoding int4, collcollate name 14, collctype name 14,
		collcollate text 15-, collctype text 15-, colllocale text 15-, collicurules text 16-`}

	pgIndex = definition{oid: 2610, columns: `indexrelid oid, indrelid oid, _indnatts int2, indnkeyatts int2,
		_indisunique bool, _indnullsnotdistinct bool 15-, indisprimary bool, indisexclusion bool, _indimmediate bool,
		_indisclustered bool, indisvalid bool, _indcheckxmin bool, _indisready bool, _indislive bool,
		_indisreplident bool, indkey array`}

	pgIndexOrder = definition{oid: pgIndex.oid, columns: pgIndex.with("indisready", "indislive").columns +
		`, _indcollation array, indclass array, indoption array, _indexprs text, indpred text`}

	// Only versions with NOT VALID not-null constraints read pg_constraint.
	pgConstraint = definition{oid: 2606, toasts: true, columns: `_oid oid, _conname name, _connamespace oid, contype char,
		_condeferrable bool, _condeferred bool, _conenforced bool, convalidated bool, conrelid oid, _contypid oid,
		_conindid oid, _conparentid oid, _confrelid oid, _confupdtype char, _confdeltype char, _confmatchtype char,
		_conislocal bool, _coninhcount int2, _connoinherit bool, _conperiod bool, conkey array`}

	pgPartitionedTable = definition{oid: 3350, toasts: true, columns: `partrelid oid, partstrat char, _partnatts int2,
		_partdefid oid, partattrs array, partclass array, partcollation array, partexprs text`}

	pgOpclass = definition{oid: 2616, columns: `oid oid, _opcmethod oid, opcname name, opcnamespace oid, _opcowner oid,
		_opcfamily oid, _opcintype oid, opcdefault bool`}

	pgAttrdef = definition{oid: 2604, toasts: true, columns: `_oid oid, adrelid oid, adnum int2, adbin text`}

	pgRewrite = definition{oid: 2618, toasts: true, columns: `_oid oid, _rulename name, ev_class oid, ev_type char,
		_ev_enabled char, _is_instead bool, _ev_qual text, ev_action text`}

	pgOperator = definition{oid: 2617, columns: `oid oid, oprname name, oprnamespace oid`}

	pgProc = definition{oid: 1255, columns: `oid oid, proname name, pronamespace oid`}

	pgAuthID = definition{oid: 1260, columns: `oid oid, _rolname name, rolsuper bool, rolinherit bool, _rolcreaterole bool,
		_rolcreatedb bool, _rolcanlogin bool, _rolreplication bool, rolbypassrls bool`}

	pgAuthMembers = definition{oid: 1261, columns: `_oid oid 16-, roleid oid, member oid, _grantor oid, _admin_option bool,
		inherit_option bool 16-`}

	pgDBRoleSetting = definition{oid: 2964, toasts: true, columns: `setdatabase oid, setrole oid, setconfig array`}

	pgAm = definition{oid: 2601, columns: `oid oid, amname name`}
)

const nameLength = 64

func storageOf(typeName string) (length int16, align uint8) {
	switch typeName {
	case "bool", "char":
		return 1, 1
	case "int2":
		return 2, 2
	case "name":
		return nameLength, 1
	case "text", "array":
		return heap.Varlena, 4
	case "array8":
		return heap.Varlena, 8
	}
	return 4, 4
}

func inVersions(versions string, major int) bool {
	from, to, isRange := strings.Cut(versions, "-")
	first, _ := strconv.Atoi(from) // zero if there is no limit
	last, _ := strconv.Atoi(to)
	if !isRange {
		last = first
	}
	return first <= major && (last == 0 || major <= last)
}

// layout returns the catalog's layout in one version, and its wanted columns.
func (d definition) layout(major int) (layout *heap.Layout, wanted []heap.Attribute) {
	attributes := make([]heap.Attribute, 0, strings.Count(d.columns, ",")+1)
	var indexes []int
	for column := range strings.SplitSeq(d.columns, ",") {
		name, rest, _ := strings.Cut(strings.TrimSpace(column), " ")
		typeName, versions, _ := strings.Cut(rest, " ")
		if !inVersions(versions, major) {
			continue
		}
		a := heap.Attribute{Name: strings.TrimPrefix(name, "_")}
		a.Length, a.Align = storageOf(typeName)
		if a.Name == name {
			indexes, wanted = append(indexes, len(attributes)), append(wanted, a)
		}
		attributes = append(attributes, a)
	}
	return heap.NewLayout(attributes, indexes), wanted
}
