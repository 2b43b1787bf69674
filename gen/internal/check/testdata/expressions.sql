-- Each statement must get the server's column names and types, or its error.

-- Literals and casts.
SELECT 1, 2147483648, -2147483648, 9223372036854775808, 1.5, 1e3, 0xFFFFFFFFF, 1_000_000_000_000, 00000000000012345678901, 'a', NULL, true;
SELECT 'a'::char(3), 1::numeric(5,2), '1'::int8::text, interval '1' year, date '2024-01-01', 'ok'::mood, '{ok}'::mood[], N'x';
SELECT c_ints::text[], c_texts::varchar(2)[], c_ints::text, c_text::int4[], c_mood::text, c_text::mood, c_int4::bool FROM typed;
SELECT int4(c_text), date(c_timestamp), text(c_int4), float8('1'), text(c_inet), CAST(c_int4 + 1 AS double precision) FROM typed;
SELECT 'x'::int;
SELECT '99999'::int2;
SELECT 1e1000000;
SELECT c_date > '2024-13-45' FROM typed;
SELECT c_mood = 'cross' FROM typed;
SELECT '{1,x}'::int[];
SELECT '{'::jsonb;
SELECT c_date::int FROM typed;
SELECT 1::intgr;
SELECT 'a'::varchar(0);

-- Functions of arrays.
SELECT c_ints || c_longs, c_ints || 1.5, 1 || c_ints, c_ints || '{1}', c_texts || c_varchar, c_moods || c_mood, 1 || 'a' FROM typed;
SELECT array_append(c_texts, 'a'), array_prepend(NULL, c_ints), array_cat(NULL, c_ints), array_position(c_longs, 1), array_to_string(c_ints, ',', NULL) FROM typed;
SELECT c_ints || c_text FROM typed;
SELECT c_texts || 'a' FROM typed;
SELECT jsonb_extract_path(c_jsonb, VARIADIC c_texts), json_extract_path_text(c_json, VARIADIC ARRAY['a']) FROM typed;

-- Conditions.
SELECT c_bool IS TRUE, c_bool IS NOT FALSE, c_bool IS UNKNOWN, NULL IS NULL, 'a' IS NOT NULL, (c_int4, c_text) IS NOT NULL, NOT 't' FROM typed;
SELECT c_int4 BETWEEN 1 AND 2.5, c_date NOT BETWEEN SYMMETRIC '2024-01-01' AND now(), c_json IS DISTINCT FROM NULL, c_int4 IS NOT DISTINCT FROM c_int8 FROM typed;
SELECT c_int2 IN (1, 2), c_int2 IN (1, 100000), c_text NOT IN ('a', NULL, c_name), c_float4 IN (0.1, 0.2), c_date IN (now(), '2024-01-01'), c_ints IN ('{1}', '{2}') FROM typed;
SELECT (c_int4, c_text) = (1, 'a'), (c_int4, c_text) >= (1, 'a'), (c_int4, c_text) IN ((1, 'a'), (2, 'b')), (c_int4, 1) IS DISTINCT FROM (1, 2) FROM typed;
SELECT c_int4 = ANY (c_longs), c_int4 < ALL ('{1,2}'), 'a' = ANY (c_varchars), c_text LIKE ANY (ARRAY['a%', 'b%']), c_text ~ ANY ('{a}'), c_mood <> ALL (ARRAY['ok']::mood[]), 1 = ANY (NULL) FROM typed;
SELECT c_text LIKE 'a!%' ESCAPE '!', c_bpchar NOT ILIKE 'a', c_text SIMILAR TO 'a%', c_int4 OPERATOR(pg_catalog.+) 1, -c_int2, @ c_int4 FROM typed;
SELECT 1 FROM typed WHERE c_int4;
SELECT c_bool AND c_text FROM typed;
SELECT c_int4 IS NOT TRUE FROM typed;
SELECT c_int4 IN (1, 'x') FROM typed;
SELECT c_int4 IN (1, c_text) FROM typed;
SELECT c_int4 NOT IN (true, false) FROM typed;
SELECT c_int4 = ANY (c_int4) FROM typed;
SELECT c_int4 + ANY (c_ints) FROM typed;
SELECT c_ints = ANY ('{1}') FROM typed;
SELECT (1, 2) = (1, 2, 3);
SELECT (1, 2) + (1, 2);

-- Values of a common type.
SELECT CASE WHEN c_bool THEN 1 ELSE 2.5 END, CASE c_int4 WHEN 1 THEN 'a' END, CASE WHEN c_bool THEN c_varchar ELSE c_bpchar END, CASE WHEN true THEN 1 END::text FROM typed;
SELECT coalesce(c_int2, c_int8, 0), coalesce(NULL, NULL), nullif(c_int4, c_int8), nullif(c_varchar, ''), nullif(1, 2.5), greatest(c_date, now()), least('a', 'b') FROM typed;
SELECT ARRAY[1, 2.5], ARRAY['a'], ARRAY[]::int[], ARRAY['1', 2]::int8[], ARRAY[c_mood, 'ok'] FROM typed;
SELECT c_numeric::numeric, CASE WHEN c_bool THEN c_numeric END, coalesce(c_varchar, c_varchar), nullif(c_bpchar, ''), c_varchars[1], ARRAY[c_numeric] FROM typed;
SELECT CASE WHEN true THEN 1 ELSE now() END;
SELECT CASE WHEN 1 THEN 1 END;
SELECT CASE 'a' WHEN 1 THEN 1 END;
SELECT CASE WHEN c_bool THEN c_money ELSE 1 END FROM typed;
SELECT coalesce(1, 'x');
SELECT ARRAY[];
SELECT ARRAY[1, true];

-- Special syntax, and the functions that are rewritten.
SELECT c_ints[1], c_ints[1][2], c_texts[1:2], c_texts[:2], c_ints[c_int8], c_jsonb['a'][0], (c_ints)[1]::text FROM typed;
SELECT concat(c_bool, 'a', NULL, c_ints), concat_ws(',', c_int4, NULL), num_nulls(c_int4, NULL), num_nonnulls('a'), jsonb_extract_path_text(c_jsonb, 'a', c_varchar) FROM typed;
SELECT current_date, current_timestamp, current_timestamp(2), localtimestamp, localtime(0), current_time, make_interval(days => 3), make_interval(1, secs => 2.5);
SELECT extract(year FROM c_date), c_timestamptz AT TIME ZONE 'UTC', position('a' IN c_text), trim(LEADING 'x' FROM c_text), overlay(c_text PLACING 'a' FROM 2), substring(c_text FOR 2), substring(c_text FROM 'a.') FROM typed;
SELECT c_int4[1] FROM typed;
SELECT c_ints[true] FROM typed;
SELECT c_jsonb[1:2] FROM typed;
SELECT c_jsonb[1.5] FROM typed;
SELECT concat_ws(1, 2);
SELECT lenght('a');
SELECT lower(DISTINCT 'a');
SELECT now(*);
SELECT abs(1) FILTER (WHERE true);
SELECT subscript(ARRAY[1], 1);
SELECT make_interval(days => 1, days => 2);

-- Collations.
SELECT c < plain, icu < c COLLATE "C", c || icu, lower(plain COLLATE "C"), loose || 'a', length(loose) FROM words ORDER BY plain COLLATE "C";
SELECT c COLLATE "C" < icu COLLATE "default" FROM words;
SELECT 1 COLLATE "C";
SELECT 'a' COLLATE "nowhere";

-- Parameters.
SELECT $1::date, c_int8 + $2, $3 FROM typed WHERE c_varchar = $4 AND c_mood = ANY ($5) AND c_text LIKE $6 AND $7 LIMIT $8 OFFSET $9;
SELECT 1 FROM typed WHERE c_date BETWEEN $2 AND $1 AND c_numeric IN ($3, $4) AND c_timestamptz > $2 AND coalesce($5, c_int2) > 0;
SELECT $2::int;
SELECT $0;
SELECT $1, $1 + 1;
