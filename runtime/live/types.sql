-- Describes the types whose OIDs $1 lists, those of the users' whose names $2 lists (with null, all),
-- the rows of the tables that $3 names, and all that they are made of. It follows collationsSQL. The keys are the fields of the Go type storedType.
ranges AS (
    SELECT rngtypid, (to_jsonb(r)->>'rngmultitypid')::oid AS rngmultitypid, rngsubtype, rngsubopc, rngcanonical, rngcollation
    FROM pg_range r WHERE rngtypid >= 16384
), chosen(oid) AS (
    SELECT json_array_elements_text($1)::oid
    UNION
    SELECT t.oid
    FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace LEFT JOIN pg_class c ON c.oid = t.typrelid
    WHERE $2::jsonb <> '[]' AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
        AND (t.typtype IN ('d', 'e', 'm', 'r') OR c.relkind = 'c' OR c.relkind = 'r' AND $3::jsonb ? t.typname::text)
        AND ($2 = 'null' OR $2 ? t.typname::text)
    UNION
    SELECT part
    FROM chosen JOIN pg_type t USING (oid), unnest(ARRAY[t.typbasetype, t.typelem]
        || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0)
        || ARRAY(SELECT unnest(ARRAY[rngtypid, rngmultitypid, rngsubtype]) FROM ranges WHERE t.oid IN (rngtypid, rngmultitypid))) part
)
SELECT json_build_object(
    'ID', t.oid::int8,
    'Name', json_build_object('Schema', n.nspname, 'Name', t.typname),
    'Kind', ascii(t.typtype::text),
    'Element', t.typelem::int8, 'Array', t.typarray::int8, 'Base', t.typbasetype::int8, 'BaseModifier', t.typtypmod,
    'Labels', ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
    'Relation', (SELECT oid::int8 FROM pg_class WHERE oid = t.typrelid AND own AND relkind <> 'c'),
    'Declared', own AND (t.typtype IN ('d', 'e', 'r') OR (SELECT relkind FROM pg_class WHERE oid = t.typrelid) = 'c'),
    'Attributes', CASE WHEN own AND t.typtype = 'c' THEN ARRAY(
        SELECT json_build_object('Name', attname, 'Type', atttypid::int8, 'Modifier', atttypmod,
            'Collation', (SELECT description FROM collations WHERE oid = attcollation))
        FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) END,
    'Subtype', r.rngsubtype::int8, 'Range', r.rngtypid::int8, 'Multirange', r.rngmultitypid::int8,
    'Class', (
        SELECT json_build_object('Schema', nspname, 'Name', opcname)
        FROM pg_opclass o JOIN pg_namespace ON pg_namespace.oid = opcnamespace WHERE o.oid = r.rngsubopc AND NOT opcdefault),
    'Canonical', (
        SELECT json_build_object('Schema', nspname, 'Name', proname)
        FROM pg_proc p JOIN pg_namespace ON pg_namespace.oid = pronamespace WHERE p.oid = r.rngcanonical),
    'Collation', (SELECT description FROM collations WHERE oid = coalesce(r.rngcollation, t.typcollation)),
    'NotNull', t.typnotnull,
    'Checks', ARRAY(
        SELECT json_build_object('Name', conname, 'Expression', pg_get_expr(conbin, 0))
        FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'))
FROM chosen JOIN pg_type t USING (oid) JOIN pg_namespace n ON n.oid = t.typnamespace
CROSS JOIN LATERAL (SELECT n.nspname !~ '^pg_' AND n.nspname <> 'information_schema') AS users(own)
LEFT JOIN ranges r ON t.oid IN (r.rngtypid, r.rngmultitypid)
