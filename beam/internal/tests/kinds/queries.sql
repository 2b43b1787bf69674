-- name: Samples :many
SELECT * FROM samples WHERE id >= @first::int;

-- name: Moods :many
SELECT mood, count(*) AS samples FROM samples WHERE words IS DISTINCT FROM @unwanted::text GROUP BY mood;
