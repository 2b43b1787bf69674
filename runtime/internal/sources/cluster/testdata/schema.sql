CREATE SCHEMA "odd ""schema";
CREATE TYPE "odd ""schema".mood AS ENUM ('sad', 'it''s', 'back\slash', '');
SELECT count(*) > 0 AS icu FROM pg_collation WHERE collname = 'de-x-icu' \gset
\if :icu
    CREATE COLLATION folded (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
    \set builtin de-x-icu
\else
    CREATE COLLATION folded (locale = 'C');
    \set builtin ucs_basic
\endif
CREATE TABLE "odd ""schema"."select"("from" int, "Mixed" "odd ""schema".mood, "new
line" "odd ""schema".mood[], "1" text COLLATE "C", f text COLLATE folded, g text COLLATE :"builtin", PRIMARY KEY ("1", "from") INCLUDE (f));
CREATE TABLE types(a bool, b int2, c int8 NOT NULL, d float4, e float8, f numeric, g numeric(12,2), h varchar, i varchar(5), j char(3),
    k bpchar, l "char", m name, n time(2), o timetz, p timestamp(0), q timestamptz, r interval, s interval(3), t interval day to second(2),
    u interval year, v interval hour to minute, w bit(3), x varbit(4), y "bit", z json, aa point, ab tsvector, ac int4range,
    ad numeric(5,1)[], ae int2vector, af interval second(1), ag xml);

CREATE TABLE stores(id int PRIMARY KEY, gone text, region varchar(10), opened date, tags text[], doc jsonb, mood "odd ""schema".mood,
    label varchar(30) GENERATED ALWAYS AS (upper(region) || '-' || id::text) STORED);
ALTER TABLE stores DROP gone;
INSERT INTO stores VALUES (1, 'north', '2023-12-31', '{a,b}', '{"a": {"b": 1}}', 'sad'), (2, 'south', '2024-01-01', '{c}', '[1]', 'it''s'),
    (3, NULL, NULL, NULL, NULL, NULL), (9, 'north', '2024-01-02', '{}', '7', '');

CREATE TABLE sales(store int8, day date, total numeric(10,2)) PARTITION BY RANGE (day);
CREATE TABLE sales_23 PARTITION OF sales FOR VALUES FROM (MINVALUE) TO ('2024-01-01') WITH (fillfactor = 90);
GRANT SELECT ON sales_23 TO PUBLIC;
CREATE TABLE sales_24 PARTITION OF sales FOR VALUES FROM ('2024-01-01') TO (MAXVALUE) PARTITION BY HASH (store);
CREATE TABLE sales_24_0 PARTITION OF sales_24 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE sales_24_1(total numeric(10,2), day date, store int8);
ALTER TABLE sales_24 ATTACH PARTITION sales_24_1 FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO sales SELECT nullif(i % 5, 0), date '2023-12-01' + i % 60, i / 7.0 FROM generate_series(1, 300) i;

CREATE TABLE listed(k text, n int, a inet) PARTITION BY LIST (k);
CREATE TABLE listed_a PARTITION OF listed FOR VALUES IN ('it''s é', NULL) PARTITION BY RANGE ((n + 1), k COLLATE "C", k text_pattern_ops, a);
CREATE TABLE listed_a1 PARTITION OF listed_a FOR VALUES FROM (-5, 'a', 'b', '10.0.0.1') TO (7, MAXVALUE, MAXVALUE, MAXVALUE);
CREATE TABLE listed_rest PARTITION OF listed DEFAULT;

CREATE TABLE person(name text);
CREATE TABLE staff(pay int) INHERITS (person);
CREATE TABLE pupil(grade int) INHERITS (person);
CREATE TABLE tutor() INHERITS (pupil, staff);
INSERT INTO person VALUES ('p'); INSERT INTO staff VALUES ('s', 1); INSERT INTO tutor VALUES ('t', 2, 3);

CREATE VIEW plain AS SELECT store, total FROM sales WHERE total > 30 AND NOT day BETWEEN '2024-01-05' AND '2024-01-07' OR store IN (1, 2);
CREATE VIEW on_view(a, "b c") AS SELECT * FROM plain ORDER BY 2 DESC, store NULLS FIRST LIMIT 5 OFFSET 2;
CREATE VIEW ties AS SELECT store FROM sales ORDER BY day DESC NULLS LAST FETCH FIRST 2 ROWS WITH TIES;
CREATE VIEW only_parent AS SELECT p.name, q.name AS other FROM ONLY person p, person q;
CREATE VIEW joins AS SELECT * FROM (stores s(store) FULL JOIN sales USING (store)) j LEFT JOIN (person CROSS JOIN staff t(n)) ON pay = j.store;
CREATE VIEW naturals AS SELECT * FROM staff NATURAL RIGHT JOIN pupil;
CREATE VIEW grouped AS SELECT region, extract(year FROM day) AS y, 5 AS five, count(*), count(DISTINCT total) AS d, sum(total) FILTER (WHERE store > 1),
    string_agg(total::text, ',' ORDER BY day DESC, total), percentile_cont(0.5) WITHIN GROUP (ORDER BY total), (SELECT region) AS again
    FROM sales JOIN stores ON id = store GROUP BY 1, 2, 3, day > '2024-01-09' HAVING avg(total) > 1 ORDER BY min(total);
CREATE VIEW rolled AS SELECT store, day, grouping(store, day), sum(total) FROM sales
    GROUP BY DISTINCT ROLLUP (store, (day, total > 5)), GROUPING SETS ((), CUBE (store), (store, day));
CREATE VIEW distincts AS SELECT DISTINCT ON (store, day < '2024-01-01') store, total FROM (SELECT DISTINCT * FROM sales) sales ORDER BY store, day < '2024-01-01', total;
CREATE VIEW sets AS (SELECT id, 'x' AS x FROM stores UNION ALL (SELECT store, NULL FROM sales ORDER BY total LIMIT 3)) EXCEPT (SELECT 1, 'x' INTERSECT SELECT 1.0, 'x') ORDER BY 1 DESC;
CREATE VIEW ctes AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4), stores AS MATERIALIZED (SELECT id, id FROM public.stores)
    SELECT i, b FROM n, stores s(a, b) WHERE i = a;
CREATE VIEW sublinks AS SELECT id, (SELECT max(total) FROM sales WHERE store = id), EXISTS (SELECT FROM stores WHERE stores.id > s.id) AS e,
    id IN (SELECT store FROM sales) AS i, id NOT IN (SELECT s.id FROM stores s WHERE id > 2) AS ni, id > ALL (SELECT pay FROM staff) AS a,
    (id, opened) IN (SELECT store, day FROM sales) AS r, ARRAY(SELECT name FROM person ORDER BY 1), l.*
    FROM stores s, LATERAL (SELECT s.id + 1 AS ":next", 2 AS "<>", 3 AS "{ ""x"" }") l;
CREATE VIEW shadowed AS SELECT id FROM stores x WHERE EXISTS (SELECT FROM staff x WHERE pay = id);
CREATE VIEW listing AS VALUES (1, 'a'), (-2, NULL);
CREATE VIEW series AS SELECT g, n, t FROM generate_series(1, 3) WITH ORDINALITY x(g, n), stores, unnest(tags) t;
CREATE VIEW constants AS SELECT -2147483648 AS a, 3000000000 AS b, -1.50 AS c, 1e3 AS d, 'NaN'::numeric AS e, 0.1::float4 AS f, '1e-7'::float8 AS g, E'a\\b''c é' AS h,
    'ab'::char(4) AS i, '\x00ff'::bytea AS j, interval '1 day -2 hours' AS k, timestamptz '2024-01-01 05:00+03' AS l, date '0044-03-15 BC' AS m, time '12:00' AS n,
    '{1,NULL}'::int[] AS o, '{"a": [1]}'::jsonb AS p, NULL::int2 AS q, true AS r, false AS s, '7'::int2 AS t, '{sad}'::"odd ""schema".mood[] AS u, '10.0.0.0/8'::cidr AS v,
    ''::text AS w, '5'::numeric AS x, interval '90' minute AS y, '00000000-0000-0000-0000-0000000000ff'::uuid AS z;
CREATE VIEW expressions AS SELECT -id AS a, id / 2 * 2.5 AS b, (id / 3.0)::numeric(5,1) AS c, region::varchar(2) AS d, id::text AS e, region LIKE 'n%' AS f,
    CASE region WHEN 'north' THEN 1 WHEN 'south' THEN 2.5 END AS g, CASE WHEN id > 1 THEN 'big' ELSE region END AS h, coalesce(opened, '2000-01-01') AS i,
    nullif(id, 2) AS j, greatest(id, 2), least(id, 2), region IS NOT DISTINCT FROM 'north' AS k, opened IS NULL AS l, (id > 2) IS NOT TRUE AS m,
    tags[1] AS n, tags[:1] AS o, 'a' = ANY (tags) AS p, region NOT IN ('a', 'north') AS q, doc -> 'a' ->> 'b' AS r, jsonb_extract_path(doc, 'a', 'b') AS s,
    mood > 'sad' AS t, substring(region FROM 2 FOR 2) AS u, trim(BOTH 'n' FROM region) AS v, position('o' IN region) AS w, opened::timestamp AT TIME ZONE 'Asia/Tokyo' AS x,
    region COLLATE :"builtin" < 'P' AS y, (id, opened) < (2, '2024-01-02') AS z, ARRAY[id, 2]::int8[] AS aa, ARRAY[]::text[] AS ab, make_interval(days => id) AS ac,
    concat(id, 'x', region) AS ad, current_date > opened AS ae, localtimestamp(2) > opened AS af, tags::varchar(1)[] AS ag, ROW(id, region) IS NULL AS ah,
    region SIMILAR TO 'n%' AS ai, opened::timestamp(0) AS aj, label
    FROM stores;
CREATE VIEW renamed AS SELECT grade FROM pupil;
ALTER TABLE pupil RENAME grade TO mark;
ALTER VIEW renamed RENAME COLUMN grade TO result;
CREATE OR REPLACE VIEW listing AS SELECT result AS column1, 'a' AS column2 FROM renamed UNION ALL VALUES (1, 'a'), (-2, NULL);
