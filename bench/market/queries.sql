-- name: RevenueByRegion
SELECT n.region, d.year, sum(i.price * i.quantity * (1 - i.discount)) AS revenue
FROM items i JOIN orders o ON o.id = i.order_id JOIN days d ON d.id = o.day_id JOIN customers c ON c.id = o.customer_id
  JOIN cities t ON t.id = c.city_id JOIN countries n ON n.id = t.country_id
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: MarginByDepartment
SELECT g.department, n.region, sum((i.price * (1 - i.discount) - p.cost) * i.quantity) AS margin, avg(i.discount)
FROM items i JOIN products p ON p.id = i.product_id JOIN categories g ON g.id = p.category_id JOIN brands b ON b.id = p.brand_id
  JOIN countries n ON n.id = b.country_id JOIN sellers s ON s.id = p.seller_id
WHERE s.kind <> 'private' GROUP BY 1, 2 ORDER BY 1, 2;

-- name: PlatinumBusiness
SELECT g.department, d.quarter, sum(i.price * i.quantity), count(*)
FROM items i JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id JOIN days d ON d.id = o.day_id
  JOIN products p ON p.id = i.product_id JOIN categories g ON g.id = p.category_id
WHERE c.tier = 'platinum' AND c.segment = 'business' AND d.year = 2025 GROUP BY 1, 2 ORDER BY 1, 2;

-- name: PremiumPhones
SELECT n.name, sum(i.price * (1 + i.tax)) AS gross
FROM items i JOIN products p ON p.id = i.product_id JOIN brands b ON b.id = p.brand_id JOIN categories g ON g.id = p.category_id
  JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id JOIN cities t ON t.id = c.city_id JOIN countries n ON n.id = t.country_id
WHERE b.premium AND g.department = 'Phones' AND n.region = 'Africa' GROUP BY 1 ORDER BY 1;

-- name: Commissions
SELECT s.name, n.name, sum(i.price * i.quantity * s.commission) AS owed
FROM items i JOIN products p ON p.id = i.product_id JOIN sellers s ON s.id = p.seller_id JOIN cities t ON t.id = s.city_id
  JOIN countries n ON n.id = t.country_id JOIN orders o ON o.id = i.order_id
WHERE o.status = 'delivered' GROUP BY 1, 2 ORDER BY 3 DESC, 1 LIMIT 50;

-- name: TelevisionInMetropolises
SELECT d.year, d.month, sum(i.price * i.quantity * i.discount) AS given_away, sum(i.quantity)
FROM items i JOIN orders o ON o.id = i.order_id JOIN campaigns m ON m.id = o.campaign_id JOIN days d ON d.id = o.day_id
  JOIN customers c ON c.id = o.customer_id JOIN cities t ON t.id = c.city_id
WHERE m.channel = 'television' AND m.budget > 90000 AND t.size = 'metropolis' AND t.coastal GROUP BY 1, 2 ORDER BY 1, 2;

-- name: RefundedSilk
SELECT r.reason, g.department, sum(r.amount), sum(i.price * i.quantity)
FROM refunds r JOIN items i ON i.order_id = r.order_id AND i.product_id = r.product_id JOIN products p ON p.id = i.product_id
  JOIN categories g ON g.id = p.category_id JOIN orders o ON o.id = r.order_id JOIN days d ON d.id = o.day_id
WHERE p.colour = 'red' AND p.material = 'silk' AND d.year >= 2024 GROUP BY 1, 2 ORDER BY 1, 2;

-- name: ShippingLosses
SELECT k.mode, n.region, c.tier, sum(h.cost - o.shipping) AS loss, avg(h.transit)
FROM shipments h JOIN orders o ON o.id = h.order_id JOIN carriers k ON k.id = h.carrier_id JOIN cities t ON t.id = h.city_id
  JOIN countries n ON n.id = t.country_id JOIN customers c ON c.id = o.customer_id JOIN days d ON d.id = o.day_id
WHERE d.year BETWEEN 2023 AND 2025 AND NOT d.weekend GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- name: TradeBetweenRegions
SELECT sn.region, cn.region, d.year, sum(i.price * i.quantity * (1 - i.discount) * (1 + i.tax))
FROM items i JOIN orders o ON o.id = i.order_id JOIN days d ON d.id = o.day_id JOIN customers c ON c.id = o.customer_id
  JOIN cities ct ON ct.id = c.city_id JOIN countries cn ON cn.id = ct.country_id JOIN products p ON p.id = i.product_id
  JOIN sellers s ON s.id = p.seller_id JOIN cities st ON st.id = s.city_id JOIN countries sn ON sn.id = st.country_id
WHERE sn.region <> cn.region GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- name: EverythingAboutChains
SELECT g.department, k.mode, m.channel, sum(i.price * i.quantity - p.cost * i.quantity - h.cost)
FROM items i JOIN orders o ON o.id = i.order_id JOIN days d ON d.id = o.day_id JOIN campaigns m ON m.id = o.campaign_id
  JOIN customers c ON c.id = o.customer_id JOIN cities t ON t.id = c.city_id JOIN countries n ON n.id = t.country_id
  JOIN shipments h ON h.order_id = o.id JOIN carriers k ON k.id = h.carrier_id JOIN products p ON p.id = i.product_id
  JOIN categories g ON g.id = p.category_id JOIN sellers s ON s.id = p.seller_id JOIN brands b ON b.id = p.brand_id
WHERE s.kind = 'chain' AND b.premium AND n.region = 'Europe' AND c.tier IN ('platinum', 'gold') AND d.year = 2025
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- name: BestCustomers
SELECT c.name, t.name, n.name, sum(i.price * i.quantity * (1 - i.discount)) AS spent
FROM customers c JOIN cities t ON t.id = c.city_id JOIN countries n ON n.id = t.country_id JOIN orders o ON o.customer_id = c.id
  JOIN items i ON i.order_id = o.id JOIN days d ON d.id = o.day_id
WHERE d.day >= '2024-07-01' GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1 LIMIT 100;

-- name: LargeBaskets
SELECT n.region, m.channel, count(*), sum(b.total)
FROM (SELECT order_id, sum(price * quantity) AS total FROM items GROUP BY 1) b JOIN orders o ON o.id = b.order_id
  JOIN campaigns m ON m.id = o.campaign_id JOIN customers c ON c.id = o.customer_id JOIN cities t ON t.id = c.city_id
  JOIN countries n ON n.id = t.country_id
WHERE b.total > 6000 GROUP BY 1, 2 ORDER BY 1, 2;

-- name: AntiquesBySea
SELECT d.year, count(*), sum(i.price), sum(h.cost)
FROM items i JOIN products p ON p.id = i.product_id JOIN categories g ON g.id = p.category_id JOIN sellers s ON s.id = p.seller_id
  JOIN shipments h ON h.order_id = i.order_id JOIN carriers k ON k.id = h.carrier_id JOIN orders o ON o.id = i.order_id JOIN days d ON d.id = o.day_id
WHERE g.department = 'Antiques' AND s.kind = 'private' AND k.mode = 'sea' AND h.transit > 16 GROUP BY 1 ORDER BY 1;

-- name: BadlyReviewed
SELECT b.name, sum(i.price * i.quantity) AS revenue, avg(r.stars)
FROM (SELECT product_id, avg(stars) AS stars FROM reviews GROUP BY 1 HAVING count(*) >= 5) r JOIN products p ON p.id = r.product_id
  JOIN brands b ON b.id = p.brand_id JOIN items i ON i.product_id = p.id JOIN orders o ON o.id = i.order_id JOIN days d ON d.id = o.day_id
WHERE r.stars < 4 AND d.year = 2025 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 30;

-- name: TaxRollup
SELECT n.region, n.name, o.currency, sum(i.price * i.quantity * i.tax) AS tax, count(*)
FROM items i JOIN orders o ON o.id = i.order_id JOIN shipments h ON h.order_id = o.id JOIN cities t ON t.id = h.city_id
  JOIN countries n ON n.id = t.country_id JOIN days d ON d.id = o.day_id
WHERE d.year = 2025 GROUP BY ROLLUP (1, 2, 3) ORDER BY 1, 2, 3;

-- name: OpenDiscounts
SELECT g.department, c.segment, sum(i.price * i.discount), max(i.price)
FROM items i JOIN orders o ON o.id = i.order_id JOIN days d ON d.id = o.day_id JOIN customers c ON c.id = o.customer_id
  JOIN products p ON p.id = i.product_id JOIN categories g ON g.id = p.category_id
WHERE o.status = 'open' AND d.year = 2025 AND d.quarter = 4 AND d.month = 12 AND i.discount > 0.05 GROUP BY 1, 2 ORDER BY 1, 2;

-- name: NeverRefunded
SELECT n.region, g.department, sum(i.price * (1 - i.discount))
FROM items i JOIN products p ON p.id = i.product_id JOIN categories g ON g.id = p.category_id JOIN brands b ON b.id = p.brand_id
  JOIN countries n ON n.id = b.country_id
WHERE p.colour = 'black' AND p.material = 'plastic' AND NOT EXISTS (SELECT FROM refunds r WHERE r.order_id = i.order_id)
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: LocalSales
SELECT n.name, count(*), sum(i.price * i.quantity)
FROM items i JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id JOIN products p ON p.id = i.product_id
  JOIN sellers s ON s.id = p.seller_id AND s.city_id = c.city_id JOIN cities t ON t.id = s.city_id JOIN countries n ON n.id = t.country_id
WHERE c.credit > 3000 GROUP BY 1 ORDER BY 1;

-- name: ExpensiveOnCredit
SELECT c.tier, b.premium, sum(CASE WHEN d.weekend THEN i.price ELSE 0 END), sum(i.price - p.cost), count(*)
FROM items i JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id JOIN days d ON d.id = o.day_id
  JOIN products p ON p.id = i.product_id JOIN brands b ON b.id = p.brand_id
WHERE i.price * i.quantity > 1500 AND i.price * i.quantity > c.credit GROUP BY 1, 2 ORDER BY 1, 2;

-- name: BrandRanks
SELECT * FROM (
  SELECT g.department, b.name, sum(i.price * i.quantity) AS revenue,
    rank() OVER (PARTITION BY g.department ORDER BY sum(i.price * i.quantity) DESC) AS place
  FROM items i JOIN products p ON p.id = i.product_id JOIN brands b ON b.id = p.brand_id JOIN categories g ON g.id = p.category_id
    JOIN sellers s ON s.id = p.seller_id JOIN cities t ON t.id = s.city_id
  WHERE t.size <> 'town' GROUP BY 1, 2) r
WHERE place <= 3 ORDER BY 1, 4, 2;
