-- Nothing here reads a table that it has finished writing, so hint bits stay unset.
CREATE TABLE dropped(a int2, b int8, s text, c int4);
INSERT INTO dropped VALUES (1, 99, 'gone', 10);
ALTER TABLE dropped DROP b, DROP s;
INSERT INTO dropped VALUES (2, 20);

CREATE TYPE level AS ENUM ('low', 'high', 'it''s');
ALTER TYPE level ADD VALUE 'mid' BEFORE 'high';
CREATE DOMAIN amount AS numeric(8,2);
CREATE DOMAIN price AS amount;
CREATE TABLE added(a int);
INSERT INTO added VALUES (1);
ALTER TABLE added ADD b int DEFAULT 7, ADD s text DEFAULT 'old', ADD n numeric, ADD l level DEFAULT 'mid', ADD p price DEFAULT 1.5,
    ADD long text DEFAULT repeat('long', 2000), ADD big int8 NOT NULL DEFAULT -1;
ALTER TABLE added ALTER b SET DEFAULT 100;
GRANT SELECT (b, s) ON added TO PUBLIC;
ALTER TABLE added ALTER b SET (n_distinct = 5), ALTER b SET STATISTICS 10;
INSERT INTO added(a) VALUES (2);
INSERT INTO added VALUES (3, NULL, 'new', 1.50, 'high');

CREATE TABLE undone(a int PRIMARY KEY);
INSERT INTO undone VALUES (1), (2), (3);
BEGIN; INSERT INTO undone VALUES (100); ROLLBACK;
BEGIN; DELETE FROM undone WHERE a = 2; ROLLBACK;
DELETE FROM undone WHERE a = 3;
BEGIN; INSERT INTO undone VALUES (4); SAVEPOINT s; INSERT INTO undone VALUES (200); ROLLBACK TO s; COMMIT;
CREATE TABLE locker(a int REFERENCES undone);
INSERT INTO locker VALUES (1);
BEGIN; CREATE TABLE never(a int); ALTER TABLE undone ADD never int; ROLLBACK;

CREATE TABLE multi(id int PRIMARY KEY, v int);
INSERT INTO multi SELECT i, i FROM generate_series(1, 1200) i;
DO $$ BEGIN FOR i IN 1..1200 LOOP
    PERFORM FROM multi WHERE id = i FOR KEY SHARE;
    BEGIN
        UPDATE multi SET v = -v WHERE id = i;
        IF i % 3 = 0 THEN RAISE EXCEPTION 'undo'; END IF;
    EXCEPTION WHEN raise_exception THEN END;
END LOOP; END $$;

CREATE TABLE churn(id int PRIMARY KEY, v int8, note text) WITH (fillfactor = 60);
INSERT INTO churn SELECT i, i, CASE WHEN i % 3 > 0 THEN 'n' || i % 7 END FROM generate_series(1, 9000) i;
UPDATE churn SET v = v + 1 WHERE id % 2 = 0;
DELETE FROM churn WHERE id % 11 = 0;
VACUUM churn;
UPDATE churn SET v = -v WHERE id % 5 = 0 AND id < 5000;

CREATE TABLE shrunk AS SELECT generate_series(1, 9000) a;
VACUUM shrunk;
DELETE FROM shrunk WHERE a > 1000;
VACUUM FREEZE shrunk;

-- 188 bytes make a long header that starts with a zero byte.
CREATE TABLE aligned(f bool, v text, n int8, g bool, u uuid, d date, a int2, b int2, c text, e int8);
INSERT INTO aligned SELECT true, repeat('y', l), l, l % 2 = 0, md5(l::text)::uuid, date '2000-01-01' + l, nullif(l, 2), 1, 'c', l
FROM unnest(ARRAY[0, 1, 2, 3, 126, 127, 128, 188, 252, NULL]) l;

-- The last method is lz4, if the server was built with it.
SELECT enumvals[cardinality(enumvals)] AS method FROM pg_settings WHERE name = 'default_toast_compression' \gset
CREATE TABLE packed(p text COMPRESSION pglz, l text COMPRESSION :method);
INSERT INTO packed SELECT s, s FROM (
    SELECT string_agg(repeat(md5(i::text), n % 5 + 1), '' ORDER BY i) s FROM generate_series(1, 40) n, generate_series(1, n * 30) i GROUP BY n) x;
INSERT INTO packed VALUES (repeat('ab', 3000), repeat('ab', 3000)), (repeat('z', 900000), repeat('z', 900000));

-- Chunks out of file order, under an index of two levels.
CREATE TABLE chunks(id int, v text);
ALTER TABLE chunks ALTER v SET STORAGE EXTERNAL;
VACUUM FULL chunks;
INSERT INTO chunks SELECT i, repeat(md5(i::text), 70 + i * 7 % 300) FROM generate_series(1, 500) i;
DELETE FROM chunks WHERE id % 3 = 0 OR id BETWEEN 100 AND 400;
VACUUM chunks;
INSERT INTO chunks SELECT 0, string_agg(md5(i::text), '') FROM generate_series(1, 50000) i;
BEGIN; UPDATE chunks SET v = v || 'undone' WHERE id < 10; ROLLBACK;

SET allow_in_place_tablespaces = on;
CREATE TABLESPACE elsewhere LOCATION '';
CREATE SCHEMA "Sales";
CREATE UNLOGGED TABLE "Sales"."order"("a ""b" text) TABLESPACE elsewhere;
INSERT INTO "Sales"."order" VALUES (repeat(md5('a'), 9000));
CREATE TABLE nothing(q int8 NOT NULL);
CREATE TABLE columnless();
INSERT INTO columnless DEFAULT VALUES;
CREATE MATERIALIZED VIEW stored AS SELECT 1 AS one;
VACUUM FULL pg_class, pg_attribute, pg_type, pg_database, pg_namespace;

CREATE TABLE prepared(a int);
INSERT INTO prepared VALUES (1);
BEGIN; DELETE FROM prepared; INSERT INTO prepared VALUES (2); PREPARE TRANSACTION 'undecided';
