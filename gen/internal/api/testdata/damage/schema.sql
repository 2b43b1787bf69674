-- The tables and their history. Nothing reads what it has finished writing, so hint bits stay unset.
CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');

CREATE TABLE things (
    id int PRIMARY KEY, flag bool, small int2, big int8, single float4, double float8, amount numeric(9, 2), exact numeric,
    price money, note text, code varchar(4), padded char(3), label name, raw bytea,
    day date, clock time, zoned timetz, stamp timestamp, instant timestamptz, span interval,
    token uuid, host inet, document json, tree jsonb, mood mood, numbers int[], words text[], moods mood[], sums numeric[]
);
INSERT INTO things SELECT
    n, n % 2 = 0, nullif(n % 4, 0), n * 1e15, n / 3.0, n / 7.0, n * 1234.56, 7.0 ^ n,
    n, repeat('né ', n * n % 70), nullif(n % 5, 0), 'p', 'label ' || n, decode(md5(n::text), 'hex'),
    date '2024-02-01' + n, time '01:02' * n, '01:02:03.5+05:30', date '1999-12-01' + n, date '2024-06-01' + n, interval '1 mon 2 days 3s' * n,
    md5(n::text)::uuid, CASE WHEN n % 2 = 0 THEN inet '10.1.2.3' + n ELSE '2001:db8::/32' END, json_build_object('n', n),
    jsonb_build_object('n', n / 8.0, 'list', jsonb_build_array(n, 'two', NULL, jsonb_build_object('deep', true))),
    (enum_range(NULL::mood))[n % 4], ARRAY[[n, nullif(n % 3, 0)], [3, 4]], ARRAY['a b', NULL, n::text], '{sad,glad}', ARRAY[n / 3.0, 'NaN']
FROM generate_series(1, 40) n;
INSERT INTO things (id) VALUES (0);

CREATE TABLE papers (id int NOT NULL, packed text COMPRESSION pglz, quick text COMPRESSION lz4, tree jsonb, numbers int[]);
INSERT INTO papers SELECT n, body, body, jsonb_agg(repeat('item', i % 9)), array_agg(i % 50)
FROM (SELECT n, string_agg(repeat(md5(i::text), n), '') AS body FROM generate_series(1, 4) n, generate_series(1, 100) i GROUP BY n) bodies,
    generate_series(1, 600) i
GROUP BY n, body;
INSERT INTO papers VALUES (5, repeat('inline', 900), repeat('inline', 900));

CREATE TABLE ledger (id int PRIMARY KEY, gone text, thing int NOT NULL, kind char(1) NOT NULL, amount numeric(12, 2) NOT NULL,
    rate numeric(4, 3), day date NOT NULL, memo text);
INSERT INTO ledger SELECT n, 'gone', n % 45, chr(65 + n % 3), n * 17.25, nullif(n % 9, 0) / 10.0, date '2024-01-01' + n, 'memo ' || n % 7
FROM generate_series(1, 150) n;
ALTER TABLE ledger DROP gone;
ALTER TABLE ledger ADD origin text DEFAULT 'old';
UPDATE ledger SET memo = repeat('long ', 30), origin = 'new' WHERE id % 2 = 0;
DELETE FROM ledger WHERE id % 11 = 0;
DO $$ BEGIN FOR n IN 1..60 LOOP
    PERFORM FROM ledger WHERE id = n FOR KEY SHARE;
    BEGIN UPDATE ledger SET amount = -amount WHERE id = n; ASSERT n % 3 > 0; EXCEPTION WHEN assert_failure THEN END;
END LOOP; END $$;

CREATE TABLE parts (id int NOT NULL, mood mood, note text) PARTITION BY RANGE (id);
CREATE TABLE parts_low PARTITION OF parts FOR VALUES FROM (0) TO (20);
CREATE TABLE parts_rest (note text, mood mood, id int NOT NULL);
ALTER TABLE parts ATTACH PARTITION parts_rest DEFAULT;
INSERT INTO parts SELECT n, (enum_range(NULL::mood))[n % 4], 'part ' || n FROM generate_series(1, 40) n;
VACUUM parts;

CREATE VIEW totals AS SELECT kind, sum(amount * 1.5) FROM ledger WHERE memo > 'm' AND day < '2025-01-01' GROUP BY kind;
