-- name: Totals :many
SELECT kind, memo, count(*), sum(amount * (1 - rate)), avg(amount), max(day), min(origin)
FROM ledger WHERE day > '2024-01-05' GROUP BY kind, memo;

-- name: Joined :many
SELECT parts.mood, things.code, sum(ledger.amount + things.amount), max(things.stamp), min(things.exact)
FROM parts JOIN things USING (id) LEFT JOIN ledger ON ledger.thing = things.id
WHERE parts.id > 3 GROUP BY 1, 2;

-- name: Sorted :many
SELECT DISTINCT tree, numbers, words, sums, exact, host, span, zoned, note FROM things ORDER BY 1, 2, 3, 4, 5, 6, 7, 8, 9;

-- name: Calls :many
SELECT upper(note), substr(note, 2, 5), reverse(note), note LIKE '%_é _%', rtrim(padded), round(amount / 3, 1), exact::text,
    to_char(day, 'Day DD Mon YYYY'), extract(week FROM day), date_trunc('month', instant), (stamp + span)::text, clock::text,
    tree -> 'list' ->> 1, tree @> '{"n": 1}', document ->> 'n', numbers[1][2], 'a b' = ANY (words), masklen(host)
FROM things;
