-- name: Shares :many
SELECT o_orderkey, 1000 / (o_orderkey - @pole::int) AS share FROM orders WHERE o_orderkey <= @last::int ORDER BY 1;
