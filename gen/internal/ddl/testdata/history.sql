-- Every supported server accepts this, and the test compares its catalog with ours.
CREATE SCHEMA app CREATE TABLE inner_table (a int);
CREATE TYPE level AS ENUM ('low', 'high', '');
ALTER TYPE level ADD VALUE 'mid' BEFORE 'high';
ALTER TYPE level ADD VALUE 'after empty' AFTER '';
ALTER TYPE level ADD VALUE 'before empty' BEFORE '';
ALTER TYPE level ADD VALUE IF NOT EXISTS 'low';
ALTER TYPE level ADD VALUE 'top';
ALTER TYPE level RENAME VALUE 'low' TO 'it''s low';
CREATE DOMAIN amount AS numeric(8,2) NOT NULL;
CREATE DOMAIN price AS amount CHECK (VALUE > 0);
CREATE DOMAIN code AS varchar(3) COLLATE "POSIX";
CREATE TYPE pair AS (x int, y text);
CREATE TYPE span AS RANGE (subtype = float8);
CREATE COLLATION plain (locale = 'C');
CREATE COLLATION copied FROM plain;

CREATE TABLE spellings (
    a serial, b bigserial, c smallserial, d int GENERATED ALWAYS AS IDENTITY, e float(24), f float(25), g real,
    h double precision, i decimal(5), j numeric(10,3), k char, l character varying(9), m bpchar, n "char",
    o time(2), p timetz(3), q timestamp(0) with time zone, r timestamp(9), s interval(3), t interval day to second(2),
    u interval year, v int[][], w varchar(4) ARRAY, x _int8, y name, z pg_catalog.text COLLATE "C",
    aa level, ab level[], ac price, ad code, ae pair, af span, ag text COLLATE copied, ah app.inner_table
);
CREATE TABLE others (
    a point, b lseg, c path, d box, e polygon, f line, g circle, h macaddr, i macaddr8, j bit(3), k varbit, l xml,
    m tsvector, n tsquery, o jsonpath, p pg_lsn, q xid, r xid8, s tid, t regclass, u int4range, v int8range, w numrange,
    x tsrange, y tstzrange, z daterange, aa int4multirange, ab tstzmultirange, ac point[], ad pg_snapshot,
    ae uuid, af money, ag inet, ah cidr, ai json, aj jsonb, ak bytea, al oid, am bool, an date
);

CREATE TABLE person (id int PRIMARY KEY, name text NOT NULL, gone int8, kept int2);
CREATE TABLE staff (pay int, kept int2) INHERITS (person);
CREATE TABLE pupil (grade int) INHERITS (person);
CREATE TABLE tutor () INHERITS (staff, pupil);
ALTER TABLE person DROP gone, DROP kept, ADD born date NOT NULL, ALTER name TYPE varchar(20);
ALTER TABLE person RENAME name TO full_name;
ALTER TABLE pupil NO INHERIT person;
ALTER TABLE person DROP born;
ALTER TABLE person ADD twice int, DROP IF EXISTS twice, ADD IF NOT EXISTS id int;

CREATE TABLE events (at date, kind level, total int, doubled int GENERATED ALWAYS AS (total * 2) STORED) PARTITION BY RANGE (at);
CREATE TABLE events_old PARTITION OF events (total NOT NULL) FOR VALUES FROM (MINVALUE) TO ('2024-01-01') PARTITION BY LIST (kind);
CREATE TABLE events_old_rest PARTITION OF events_old DEFAULT;
CREATE TABLE events_new (LIKE events INCLUDING ALL);
ALTER TABLE ONLY events ATTACH PARTITION events_new FOR VALUES FROM ('2024-01-01') TO (MAXVALUE);
ALTER TABLE events RENAME total TO amount;
ALTER TABLE events ALTER at SET NOT NULL;
CREATE TABLE events_copy (extra int, LIKE events);
ALTER TABLE events DETACH PARTITION events_new;
ALTER TABLE events_new DROP amount CASCADE;

CREATE TABLE pairs OF pair (x WITH OPTIONS NOT NULL);
ALTER TYPE pair ADD ATTRIBUTE z int8 CASCADE;
ALTER TYPE pair RENAME ATTRIBUTE y TO why CASCADE;
ALTER TYPE pair DROP ATTRIBUTE x CASCADE;

CREATE TABLE keys (a int, b int, c int UNIQUE, d int UNIQUE DEFERRABLE, period date, enforced bool CHECK (NOT enforced));
ALTER TABLE ONLY keys ADD CONSTRAINT first_key PRIMARY KEY (a);
ALTER INDEX first_key RENAME TO other;
ALTER TABLE keys DROP CONSTRAINT other, ALTER a DROP NOT NULL, ADD PRIMARY KEY (b, c);

SET search_path = app, public;
CREATE TYPE level AS ENUM ('app');
CREATE TABLE person (l level, p public.level, d code);
CREATE TABLE IF NOT EXISTS person (never int);
ALTER TABLE person RENAME TO member;
ALTER TABLE person ADD via_path int;
SELECT pg_catalog.set_config('search_path', 'public', false);
ALTER TYPE app.level RENAME TO tier;
ALTER TABLE keys SET SCHEMA app;
ALTER SCHEMA app RENAME TO "App";
DROP DOMAIN amount CASCADE;

CREATE SCHEMA doomed CREATE TABLE t (a int);
CREATE VIEW doomed_view AS SELECT a FROM doomed.t;
DROP SCHEMA doomed CASCADE;
DROP TABLE IF EXISTS never_was;
CREATE TEMP TABLE person (shadow int);
ALTER TABLE person ADD also int;
DROP TABLE person;

BEGIN;
ALTER TABLE others ADD saved int;
SAVEPOINT s;
ALTER TABLE others DROP a;
ROLLBACK TO s;
COMMIT;
BEGIN;
DROP TABLE others;
ROLLBACK;

DO $$ BEGIN
    CREATE TYPE guarded AS ENUM ('a');
EXCEPTION WHEN duplicate_object THEN NULL;
END $$;
ALTER TABLE others ADD guarded guarded;

CREATE FUNCTION one() RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;
CREATE FUNCTION noop() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN DROP TABLE others; RETURN NEW; END $$;
CREATE TRIGGER noop BEFORE INSERT ON person FOR EACH ROW EXECUTE FUNCTION noop();
CREATE POLICY everyone ON person USING (true);
CREATE INDEX ON events (at);
CREATE SEQUENCE counter;
ALTER TABLE counter RENAME TO tally;
COMMENT ON TABLE person IS 'a; b';
