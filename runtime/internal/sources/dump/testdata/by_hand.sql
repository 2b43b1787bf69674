/* What people and their tools write: /* any */ case, layout and order. */
\set ON_ERROR_STOP on
DROP TABLE IF EXISTS "Artist", album CASCADE;
create type mood as enum ('calm', 'wild');
alter type mood add value 'shy' before 'wild';
DO $$ BEGIN CREATE DOMAIN price AS decimal(6,2) DEFAULT 9.999; EXCEPTION WHEN duplicate_object THEN NULL; END $$;

CREATE TABLE "Artist" ("Id" INT NOT NULL, "Name" VARCHAR(20), code NCHAR(4), CONSTRAINT "PK" PRIMARY KEY ("Id"));
create table if not exists album(
  id serial primary key, -- a comment; with 'a quote
  artist int references "Artist" on delete set default, title text not null default 'it''s' || chr(33),
  p price, m mood default 'shy'::mood, sold bool default false not null, day timestamp(0), tags text[] default '{}');
create table if not exists album(other int);
DELETE FROM album; TRUNCATE "Artist" CASCADE; UPDATE album SET sold = true;

INSERT INTO "Artist" ("Id", "Name") VALUES (1, N'Motörhead  '), (2, n'Guns N'' Roses');
insert into album(title, artist, day) values('a;b',1,'2009/1/2 3:04:05.6'),(default,2,date '2024-02-29') returning id;
INSERT INTO public."Artist" VALUES (3, E'\x41\102\u00e9\t\\\'\uD83D\uDE00', N'ab'),
  (4, $q$'$$\$q$, U&'\0061\+00006F'), (5, 'one '
  'two', 12);
Insert Into "Artist" As a Values (6); insert into album default values;
BEGIN;
copy album (p, artist) from stdin;
1.005	3
\N	\N
\.
SAVEPOINT s; ROLLBACK TO s;
COMMIT;
COPY album (title, tags, sold) FROM STDIN WITH (FORMAT csv, HEADER true, DELIMITER ';');
title;tags;sold
"two
""lines"";";{a,b};yes
"";;f
\.
\copy album (title, m) from stdin with delimiter as '|' null as ''
a\|b\n|
\.
SELECT pg_catalog.setval('album_id_seq', 100);
INSERT INTO album (id, tags) VALUES (DEFAULT, ARRAY['a"\', NULL]), (nextval('album_id_seq'::regclass) , array[]::text[]), (50, ARRAY[[1, 2.0], [3, 4]]);
ALTER TABLE ONLY album ADD CONSTRAINT fk FOREIGN KEY (artist) REFERENCES "Artist" ("Id"), ALTER sold SET DEFAULT 't';
ALTER SEQUENCE album_id_seq RESTART WITH 200 INCREMENT BY 5;
INSERT INTO album (artist) VALUES (1), (2);
CREATE INDEX ON album (artist);
CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.title = upper(NEW.title); RETURN NEW; END$$;
CREATE TRIGGER later BEFORE UPDATE ON album FOR EACH ROW EXECUTE FUNCTION shout();
INSERT INTO album (artist) VALUES (currval('album_id_seq') :: text :: varchar(1) :: int);

SET TIME ZONE 'Asia/Tokyo';
CREATE TABLE casts(i int2, l int8, n numeric, n2 dec(5,2), r float(10), f float, t text, c char, v char varying(5), y money,
  d date, z timestamptz, s time, iv interval, b bytea, j jsonb, u uuid, a int array, g int[3][3], o bool);
INSERT INTO casts(i, l, n, n2, r, f, t) VALUES
  (2.5, -2.5, 1e3, 1.005, 0.1, .1, 1.50), (2.5::float8, 0x1F, 1.10e-1, -0.001, 0.1::float8, 0.1::real, true),
  (- 1, 1_000, 0.1::real, 5., 1e-7, -0.0, 1e2), (('7'), +9223372036854775807, 'NaN', CAST('1.5' AS numeric), 'inf', -'0'::float8, -007);
INSERT INTO casts(c, v, y, t) VALUES ('a  ', 'abcdefg'::varchar(3), 12.345, char 'xyz'), (1, 'ab       ', '$1,000', timestamp '2020-1-2 3:4'),
  (NULL::int, 1.5::real, 3, interval '90' minute);
INSERT INTO casts(d, z, s, iv) VALUES (timestamp '2020-01-02 23:00', date '2020-01-02', timestamp with time zone '2020-01-02 03:00+02', '1 day');
INSERT INTO casts(b, j, u, a, g, o) VALUES (decode('00FF', 'hex'), '{"b": 1,  "a": 2}'::json, 'A0EEBC999C0B4EF8BB6D6BB9BD380A11'::uuid::uuid,
  ARRAY[1.5, '2'], '{{1},{2}}', 2::bool), (E'\\001a', 'null', NULL, '{1}'::int8[], ARRAY['3']::int[], 'off');
set datestyle to iso, dmy;
INSERT INTO casts(d, z) VALUES ('01/02/2024', '01/02/2024 12:00');
COPY casts(d, z) FROM stdin;
03.04.2024	2024-01-01
\.
RESET datestyle;
SET standard_conforming_strings = off; SET escape_string_warning = off;
INSERT INTO casts(t) VALUES ('a\'b\n');
SET standard_conforming_strings TO on;

CREATE SCHEMA shop;
SET search_path TO shop, public;
CREATE SEQUENCE shared START 10 INCREMENT -2 MINVALUE -100 MAXVALUE 10;
CREATE TABLE album(id bigint GENERATED ALWAYS AS IDENTITY (START WITH 7), twice bigint GENERATED ALWAYS AS (id * 2) STORED,
  n int DEFAULT nextval('shared'), m mood, gone int);
ALTER TABLE album DROP COLUMN gone, ADD extra text DEFAULT 'x', ALTER n TYPE bigint;
ALTER TABLE album RENAME extra TO more;
CREATE TABLE single(side char(1)) INHERITS (album);
CREATE TABLE alike(LIKE album INCLUDING ALL);
INSERT INTO album(m) VALUES ('calm');
INSERT INTO single(id) VALUES (1);
INSERT INTO alike DEFAULT VALUES;
INSERT INTO album OVERRIDING SYSTEM VALUE VALUES (1, DEFAULT), (DEFAULT, DEFAULT);
RESET search_path;

CREATE TABLE again(a int); INSERT INTO again VALUES (1); DROP TABLE again;
CREATE TABLE again(b serial, c text); INSERT INTO again(c) VALUES ('');
CREATE TABLE nothing(a int);
CREATE TABLE parted(k int, v text) PARTITION BY LIST (k);
CREATE TABLE parted_1 PARTITION OF parted (v DEFAULT 'own') FOR VALUES IN (1);
INSERT INTO parted_1(k) VALUES (1)
