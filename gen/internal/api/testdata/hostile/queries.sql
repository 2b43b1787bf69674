-- name: All
SELECT * FROM hostile /* */ WHERE "a""b" <> '*/ ` "
//go:build ignore
// +build ignore
' OR true;

-- name: func :one
SELECT "func", "func", "func" AS func_2, count(*), count("1"), 1, 2, max(string) AS "String", min("`"), sum(len + "nil") AS env
FROM hostile GROUP BY 1, r, w, b, "row", yield, engine, env ORDER BY r, w, b, "row", yield, engine, env;

-- name: Params :one
SELECT @ctx::int + @db::int + @options::int + @r::int + @yield::int + @func::int + @engine::int + @run_table::int + @row::int AS sum,
    @env::text || @string::text || @element::text[]::text || @env_value::text || sqlc.arg('a b')::text || @a_b::text AS joined,
    @type_type::"type" AS label;

-- name: Thing_test
SELECT err FROM run;
-- name: Thing_linux
SELECT * FROM "Run";
-- name: ThingLinux
SELECT FROM "a b".run;
-- name: THINGLINUX
SELECT a.err, b.err FROM run a JOIN run b USING (ok);
-- name: Thinglinux
SELECT NULL, 'x';
-- name: 日本
SELECT main, init FROM a_b_run ORDER BY 1;
-- name: queries
SELECT 1;
-- name: main
SELECT 1;
