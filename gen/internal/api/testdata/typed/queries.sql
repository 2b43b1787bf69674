-- name: Booked :many
SELECT (id, nights), @free::int4multirange - rooms FROM stays WHERE who = @who::guest;

-- name: Matching :one
SELECT id FROM things
WHERE flag = @flag AND small = @small AND big = @big AND object = @object AND single = @single AND double = @double
    AND amount = @amount AND exact = @exact AND price = @price AND note = @note AND code = @code AND padded = @padded
    AND label = @label AND raw = @raw AND day = @day AND clock = @clock AND zoned = @zoned AND stamp = @stamp
    AND instant = @instant AND span = @span AND token = @token AND host = @host AND network = @network::cidr
    AND document::text = @document::json::text AND tree = @tree AND mood = @mood AND numbers = @numbers AND moods = @moods;

-- name: Totals :many
SELECT kind, count(*), sum(amount), avg(amount) FROM events WHERE id > $1 GROUP BY kind ORDER BY kind;

-- name: Shares :many
SELECT 100 / (id - $1) AS share FROM events;

-- name: Echo :one
SELECT @note::text AS note, @day::date AS day, @mood::mood AS mood, @tree::jsonb AS tree, @network::cidr AS network;

-- name: Pairs :many
SELECT parts.id, things.mood, count(events.id), string_agg(events.kind, ',' ORDER BY events.id DESC) AS kinds
FROM parts LEFT JOIN things ON things.id + 4 = parts.id LEFT JOIN events ON events.id / 3 = parts.id AND events.kind LIKE '%d _'
WHERE parts.id < 9
GROUP BY 1, 2 ORDER BY 1 LIMIT 3 OFFSET 1;
