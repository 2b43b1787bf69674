-- Every shape of table and every habit of pg_dump that the readers must know.

CREATE SCHEMA "Odd one";
CREATE TYPE mood AS ENUM ('calm', 'it''s', E'back\\slash', 'é');
CREATE DOMAIN price AS numeric(10,2) CHECK (VALUE > 0);
CREATE DOMAIN prices AS price[];
CREATE TYPE pair AS (a int, b varchar(3));

CREATE TABLE typed OF pair (a WITH OPTIONS NOT NULL);
CREATE TABLE typed_bare OF pair;
INSERT INTO typed VALUES (1, 'one');

CREATE UNLOGGED TABLE "Odd one"."a ""b"".c"(
  id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) STORED,
  "not" text DEFAULT E'a;\nb', "é" mood, moods mood[], p price, ps prices, gone int, CHECK (id > 0));
ALTER TABLE "Odd one"."a ""b"".c" DROP gone;
INSERT INTO "Odd one"."a ""b"".c"("not", "é", moods, p, ps) VALUES
  (E'\\.', 'it''s', '{calm}', 1, '{1}'), (NULL, E'back\\slash', NULL, NULL, NULL), ('', 'é', '{}', 2.5, '{}');

CREATE TABLE kinds(b bool, s smallint, l bigint, r real, f float8, n numeric, n5 numeric(5), c char, c9 char(9), bp bpchar,
  q "char", v varchar, v7 varchar(7)[], bits varbit(5), d date, t time(2), tz timetz, ts timestamp(0), tstz timestamptz(3)[],
  i interval, i3 interval(3), iy interval year, ids interval day to second(2), u uuid, j jsonb, by bytea, o oid, pt point);
INSERT INTO kinds(b, s, l, r, f, n, c, bits, d, iy, j, by, o, pt) VALUES
  (true, -1, -9223372036854775808, 'NaN', -1.5e300, 'Infinity', 'x', '101', '2024-02-29', '1 year', '{"a": "\n"}', '\x00ff', 7, '(1,2)'),
  (false, 0, 0, 1e-7, '-0', -0.10, NULL, '', 'infinity', NULL, 'null', '', 0, NULL);

CREATE TABLE notes(note text);
INSERT INTO notes VALUES (E'\\.'), (E'\n\\.\n'), (E'\\N'), (NULL), (''), (E'a\tb\r\nc\rd'), (''''), (E'\\'), ('café'), ('$$;--'),
  (E'x'');\n\n--\n-- Data for Name: zone; Type: TABLE DATA; Schema: public; Owner: postgres\n--\n\nCOPY public.zone (id) FROM stdin;\n9\n'),
  ('-- PostgreSQL database dump complete'), (E'\n-- PostgreSQL database dump complete\n'), (E'\\connect other');

CREATE TABLE nothing(a int);
CREATE TABLE no_columns();
INSERT INTO no_columns SELECT FROM generate_series(1, 3);
CREATE TABLE zone(id int PRIMARY KEY, name text);
INSERT INTO zone SELECT i, 'zone ' || i FROM generate_series(1, 30) i;

CREATE TABLE person(name text);
CREATE TABLE staff(pay int, name text NOT NULL) INHERITS (person);
CREATE TABLE pupil(grade int) INHERITS (person);
CREATE TABLE tutor() INHERITS (staff, pupil);
ALTER TABLE ONLY pupil ALTER name SET NOT NULL;
INSERT INTO person VALUES ('p'); INSERT INTO staff VALUES ('s', 1); INSERT INTO tutor VALUES ('t', 2, 3);

CREATE TABLE sales(day date, store int, note text) PARTITION BY RANGE (day, store);
CREATE TABLE sales_old(note text, store int, day date);
ALTER TABLE sales ATTACH PARTITION sales_old FOR VALUES FROM (MINVALUE, MINVALUE) TO ('2024-01-01', -5);
CREATE TABLE sales_new PARTITION OF sales FOR VALUES FROM ('2024-01-01', -5) TO ('2025-01-01', MAXVALUE) PARTITION BY HASH (store);
CREATE TABLE sales_new_0 PARTITION OF sales_new FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE sales_new_1 PARTITION OF sales_new FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE sales_rest PARTITION OF sales DEFAULT PARTITION BY LIST (note COLLATE "POSIX");
CREATE TABLE sales_rest_a PARTITION OF sales_rest FOR VALUES IN ('it''s', NULL);
INSERT INTO sales SELECT date '2023-12-25' + i, i, 'n' FROM generate_series(1, 20) i;
INSERT INTO sales VALUES (NULL, 1, NULL);

CREATE VIEW late AS SELECT id, name FROM zone GROUP BY id;
CREATE MATERIALIZED VIEW kept AS SELECT 1 AS one;
CREATE FUNCTION atomic(int) RETURNS int LANGUAGE sql
  BEGIN ATOMIC DELETE FROM nothing; SELECT CASE WHEN $1 > 0 THEN 1 END AS "end"; DELETE FROM nothing; SELECT 1; END;
CREATE FUNCTION quoted() RETURNS void LANGUAGE plpgsql AS $x$BEGIN /* ' */ PERFORM $$;$$;
DELETE FROM nothing; END$x$;
CREATE RULE two AS ON UPDATE TO nothing DO ALSO (DELETE FROM zone; DELETE FROM notes);
COMMENT ON TABLE zone IS E'x;\nCREATE TABLE public.zone ();';
SELECT lo_from_bytea(0, 'abc');
