-- Describes the users' functions that a query could call, other than those that belong to an extension or
-- a type. The keys are the fields of schema.Function. $1 lists their names, or is null for all, and the
-- text $2 is searched for their operators. SQLBODY stands for a function that only some versions have.
SELECT json_build_object(
    'Name', json_build_object('Schema', n.nspname, 'Name', p.proname),
    'Arguments', pg_get_function_arguments(p.oid),
    'Result', pg_get_function_result(p.oid),
    'Language', l.lanname,
    'Aggregate', p.prokind = 'a',
    'Strict', p.proisstrict,
    'SecurityDefiner', p.prosecdef,
    'Settings', p.proconfig,
    'Source', CASE l.lanname WHEN 'sql' THEN p.prosrc END,
    'Body', SQLBODY,
    'Operators', ARRAY(
        SELECT json_build_object('Name', json_build_object('Schema', s.nspname, 'Name', o.oprname),
            'Left', format_type(nullif(o.oprleft, 0), NULL), 'Right', format_type(o.oprright, NULL))
        FROM pg_operator o JOIN pg_namespace s ON s.oid = o.oprnamespace
        WHERE o.oprcode = p.oid AND o.oprright <> 0 ORDER BY o.oid))
FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang
WHERE p.oid >= 16384 AND p.prokind <> 'p' AND n.nspname !~ '^pg_'
    AND p.prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
    AND ($1::jsonb = 'null' OR $1 ? p.proname::text
        OR p.oid IN (SELECT oprcode FROM pg_operator WHERE oid >= 16384 AND strpos($2, oprname) > 0))
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype IN ('e', 'i'))
