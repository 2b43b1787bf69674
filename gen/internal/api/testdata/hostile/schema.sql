CREATE SCHEMA "a b";
CREATE TYPE "type" AS ENUM ('', ' ', '<', '>', 'func', 'a"b', E'line\nbreak', '*/', '`', 'É', 'é', '日本', '1', E'back\\slash');
CREATE TYPE type_func AS ENUM ();
CREATE TYPE "a b"."type" AS ENUM ('x');
CREATE TYPE scan_run AS ENUM ('x');

CREATE TABLE U&"*/ ""q"" \000Apackage x //go:build `" (
    "func" int NOT NULL,
    "a""b" text,
    U&"line\000A//go:embed x" text,
    "`" "type",
    "*/" "type"[],
    "日本" int,
    "1" int,
    "_" int,
    "-" int,
    "a,b" int,
    a_b int,
    "A_B" int,
    U&"\FEFF\202E" int,
    "%s%!" int,
    env text, r int, w int, b int, "row" int, string text, "nil" int, len int, yield int, engine int
);
CREATE TABLE run (err int, ok int);
CREATE TABLE "Run" ("type" "a b"."type", empty type_func);
CREATE TABLE "a b".run ();
CREATE TABLE a_b_run (main int, init int);
CREATE TABLE "9" (p point);
CREATE VIEW hostile AS TABLE U&"*/ ""q"" \000Apackage x //go:build `";
