-- Describes the relations whose OIDs $1 lists, and their descendants. It follows
-- collationsSQL and readsSQL. The keys are the fields of the Go type relation.
-- Columns that only some versions have are read through to_jsonb.
chosen(oid) AS (
    SELECT json_array_elements_text($1)::oid
    UNION
    SELECT c.oid
    FROM chosen JOIN pg_inherits i ON i.inhparent = chosen.oid JOIN pg_class c ON c.oid = i.inhrelid
    WHERE c.relpersistence <> 't' AND to_jsonb(i)->>'inhdetachpending' IS DISTINCT FROM 'true'
), below(top, oid) AS (
    SELECT oid, oid FROM chosen
    UNION
    SELECT top, reads.oid FROM below JOIN reads ON reader = below.oid
), depths AS MATERIALIZED (
    SELECT top AS oid,
        bool_and(has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(c.relnamespace, 'USAGE')
            AND NOT row_security_active(c.oid)) AS readable,
        bool_or(c.relkind = 'v' AND EXISTS (SELECT FROM reads WHERE reader = c.oid AND filtered)) AS secured,
        bool_or(c.relkind = 'v' AND EXISTS ( -- 1184 is timestamptz
            SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_action::text ~ 'type 1184 |SQLVALUEFUNCTION')) AS uses_clock
    FROM below JOIN pg_class c USING (oid) GROUP BY top
)
SELECT json_build_object(
    'ID', c.oid::int8,
    'Name', json_build_object('Schema', n.nspname, 'Name', c.relname),
    'Rows', c.reltuples,
    'BoundSQL', pg_get_expr(c.relpartbound, c.oid),
    'KeySQL', CASE WHEN c.relkind = 'p' THEN pg_get_partkeydef(c.oid) END,
    'Readable', readable,
    'Secured', secured,
    'UsesClock', uses_clock,
    'PartlyReadable', has_any_column_privilege(c.oid, 'SELECT'),
    'IsSequence', c.relkind = 'S',
    'IsMaterialized', c.relkind = 'm',
    'IsForeign', c.relkind = 'f',
    'OfExtension', EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e'),
    'Populated', c.relispopulated,
    'IsView', c.relkind = 'v',
    'ParentIDs', ARRAY(
        SELECT inhparent::int8 FROM pg_inherits i
        WHERE inhrelid = c.oid AND to_jsonb(i)->>'inhdetachpending' IS DISTINCT FROM 'true' ORDER BY inhseqno),
    'ReadIDs', ARRAY(SELECT DISTINCT oid::int8 FROM reads WHERE reader = c.oid ORDER BY 1),
    'Collations', ARRAY(
        SELECT l.description
        FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
        JOIN collations l ON l.oid = d.refobjid
        WHERE r.ev_class = c.oid AND d.refclassid = 'pg_collation'::regclass),
    'PrimaryKey', ARRAY(
        SELECT a.attname
        FROM pg_constraint k, unnest(k.conkey) WITH ORDINALITY AS part(number, place), pg_attribute a
        WHERE k.conrelid = c.oid AND k.contype = 'p' AND a.attrelid = c.oid AND a.attnum = part.number
            AND to_jsonb(k)->>'conperiod' IS DISTINCT FROM 'true'
        ORDER BY part.place),
    'Key', (
        SELECT json_build_object('Strategy', ascii(p.partstrat::text), 'Columns', ARRAY(
            SELECT coalesce((
                SELECT a.attname::text FROM pg_attribute a, pg_opclass o
                WHERE a.attrelid = c.oid AND a.attnum = p.partattrs[i] AND a.attcollation = p.partcollation[i]
                    AND o.oid = p.partclass[i] AND o.opcdefault), '')
            FROM generate_series(0, p.partnatts - 1) i ORDER BY i))
        FROM pg_partitioned_table p WHERE p.partrelid = c.oid),
    'Attributes', ARRAY(
        SELECT json_build_object(
            'Name', a.attname,
            'Dropped', a.attisdropped,
            'Length', a.attlen,
            'Align', CASE a.attalign WHEN 'c' THEN 1 WHEN 's' THEN 2 WHEN 'i' THEN 4 ELSE 8 END,
            'NotNull', a.attnotnull AND NOT EXISTS (
                SELECT FROM pg_constraint k
                WHERE k.conrelid = c.oid AND k.contype = 'n' AND k.conkey[1] = a.attnum AND NOT k.convalidated),
            'Virtual', a.attgenerated = 'v',
            'Generated', a.attgenerated <> '',
            'Expression', (
                SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
                WHERE adrelid = c.oid AND adnum = a.attnum AND a.attgenerated <> ''),
            'Collation', (SELECT description FROM collations WHERE oid = a.attcollation),
            'TypeID', a.atttypid::int8, 'Modifier', a.atttypmod)
        FROM pg_attribute a
        WHERE a.attrelid = c.oid AND a.attnum > 0 ORDER BY a.attnum))
FROM depths JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
ORDER BY n.nspname, c.relname
