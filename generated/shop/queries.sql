-- name: RevenueByStore :many
SELECT stores.city, count(*) AS sales, sum(sales.total) AS revenue
FROM sales JOIN stores ON stores.id = sales.store_id
WHERE sales.day >= @since
GROUP BY stores.city
ORDER BY revenue DESC;

-- name: Takings :many
SELECT paid_by, sum(total) AS total, count(coupon) AS coupons
FROM sales
GROUP BY paid_by
ORDER BY paid_by;

-- name: LargestSale :one
SELECT id, day, total, coupon
FROM sales
WHERE paid_by = @paid_by
ORDER BY total DESC, id
LIMIT 1;
