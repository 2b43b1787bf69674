-- A marketplace whose data is skewed and correlated, with unconstrained numerics. The caller defines:
--   draw(i, stream)  a fraction from 0 to 1, by the sample's seed
--   scaled(n)        a row count
--   id(n)            the key of the nth row
--   cash(x, i)       an amount of money
--   word(text, i)    a label

-- A few rows get most of the references.
CREATE FUNCTION pg_temp.popular(i int, stream int, n int) RETURNS int LANGUAGE sql IMMUTABLE
	RETURN floor(n * pg_temp.draw(i, stream) ^ 3);
CREATE FUNCTION pg_temp.any_of(i int, stream int, n int) RETURNS int LANGUAGE sql IMMUTABLE
	RETURN floor(n * pg_temp.draw(i, stream));
-- Nine rows in ten follow another column.
CREATE FUNCTION pg_temp.follows(i int, stream int, leader int, n int) RETURNS int LANGUAGE sql IMMUTABLE
	RETURN CASE WHEN pg_temp.draw(i, stream) < 0.9 THEN leader % n ELSE pg_temp.any_of(i, stream + 50, n) END;

CREATE TABLE countries (id int PRIMARY KEY, region text, name text);
INSERT INTO countries SELECT pg_temp.id(i), (ARRAY['Europe', 'America', 'Asia', 'Africa', 'Oceania'])[1 + i / 10], 'Country ' || i
	FROM generate_series(0, 49) AS i;

CREATE TABLE cities (id int PRIMARY KEY, country_id int, name text, size text, coastal bool);
INSERT INTO cities SELECT pg_temp.id(i), pg_temp.id(pg_temp.follows(i, 1, i / 40, 50)), 'City ' || i,
	CASE WHEN i < 20 THEN 'metropolis' WHEN i < 300 THEN 'city' ELSE 'town' END, i < 20 OR pg_temp.draw(i, 2) < 0.1
	FROM generate_series(0, 1999) AS i;

CREATE TABLE customers (id int PRIMARY KEY, name text, city_id int, segment text, tier text, credit numeric);
INSERT INTO customers SELECT pg_temp.id(i), 'Customer ' || i, pg_temp.id(pg_temp.popular(i, 3, 2000)),
	(ARRAY['business', 'family', 'student', 'retired', 'single'])[1 + pg_temp.follows(i, 4, rank, 5)],
	(ARRAY['platinum', 'gold', 'silver', 'bronze', 'none'])[1 + rank], pg_temp.cash(20000 * pg_temp.draw(i, 5) / (1 + rank), i)
	FROM generate_series(0, pg_temp.scaled(300000) - 1) AS i, width_bucket(i::float8 / pg_temp.scaled(300000), '{0.005,0.03,0.15,0.5}'::float8[]) AS rank;

CREATE TABLE sellers (id int PRIMARY KEY, name text, city_id int, kind text, commission numeric);
INSERT INTO sellers SELECT pg_temp.id(i), 'Seller ' || i, pg_temp.id(pg_temp.popular(i, 6, 2000)),
	CASE WHEN i < 100 THEN 'chain' WHEN i < 4000 THEN 'shop' ELSE 'private' END, pg_temp.cash(0.02 + 0.15 * pg_temp.draw(i, 7), i)
	FROM generate_series(0, 19999) AS i;

CREATE TABLE categories (id int PRIMARY KEY, department text, name text);
INSERT INTO categories SELECT pg_temp.id(i),
	(ARRAY['Phones', 'Fashion', 'Grocery', 'Toys', 'Books', 'Garden', 'Music', 'Antiques'])[1 + i / 50], 'Category ' || i
	FROM generate_series(0, 399) AS i;

CREATE TABLE brands (id int PRIMARY KEY, name text, country_id int, premium bool);
INSERT INTO brands SELECT pg_temp.id(i), 'Brand ' || i, pg_temp.id(pg_temp.popular(i, 8, 50)), i < 60 FROM generate_series(0, 2999) AS i;

CREATE TABLE products (id int PRIMARY KEY, code text, category_id int, brand_id int, seller_id int, colour text, material text, cost numeric);
INSERT INTO products SELECT pg_temp.id(i), pg_temp.word('P' || lpad(i::text, 9, '0'), i), pg_temp.id(pg_temp.follows(i, 9, (400 * place)::int, 400)),
	pg_temp.id(pg_temp.follows(i, 10, (3000 * place)::int, 3000)), pg_temp.id(pg_temp.follows(i, 11, (20000 * place ^ 2)::int, 20000)),
	(ARRAY['black', 'white', 'red', 'blue', 'green', 'brown', 'grey', 'gold', 'pink', 'beige'])[1 + look],
	(ARRAY['plastic', 'cotton', 'silk', 'denim', 'glass', 'wood', 'steel', 'brass', 'wool', 'linen'])[1 + pg_temp.follows(i, 13, look, 10)],
	pg_temp.cash(1 + 90 * pg_temp.draw(i, 14), i)
	FROM generate_series(0, pg_temp.scaled(200000) - 1) AS i, pg_temp.any_of(i, 12, 10) AS look, float8div(i, pg_temp.scaled(200000)) AS place;

CREATE TABLE days (id int PRIMARY KEY, day date, year int, month int, quarter int, weekend bool);
INSERT INTO days SELECT pg_temp.id(i), day, extract(year FROM day), extract(month FROM day), extract(quarter FROM day), extract(isodow FROM day) > 5
	FROM generate_series(0, 10956) AS i, date_pli('2000-01-01', i) AS day;

CREATE TABLE campaigns (id int PRIMARY KEY, channel text, budget numeric);
INSERT INTO campaigns SELECT pg_temp.id(i), CASE WHEN i < 10 THEN 'television' WHEN i < 200 THEN 'search' WHEN i < 600 THEN 'mail' ELSE 'print' END,
	pg_temp.cash(1000000.0 / (1 + i), i) FROM generate_series(0, 999) AS i;

CREATE TABLE carriers (id int PRIMARY KEY, name text, mode text);
INSERT INTO carriers SELECT pg_temp.id(i), 'Carrier ' || i, CASE WHEN i < 2 THEN 'road' WHEN i < 8 THEN 'air' ELSE 'sea' END FROM generate_series(0, 19) AS i;

-- Trade grows, over the four years to the end of 2025.
CREATE TABLE orders (id int PRIMARY KEY, currency text, customer_id int, day_id int, campaign_id int, status text, shipping numeric);
INSERT INTO orders SELECT pg_temp.id(i), pg_temp.word((ARRAY['EUR', 'USD', 'JPY', 'GBP'])[1 + pg_temp.popular(i, 15, 4)], i),
	pg_temp.id(pg_temp.popular(i, 16, pg_temp.scaled(300000))), pg_temp.id(8036 + floor(1461 * sqrt(age))::int), pg_temp.id(pg_temp.popular(i, 17, 1000)),
	CASE WHEN age > 0.98 THEN 'open' WHEN pg_temp.draw(i, 18) < 0.03 THEN 'cancelled' ELSE 'delivered' END, pg_temp.cash(15 * pg_temp.draw(i, 19), i)
	FROM generate_series(0, pg_temp.scaled(1500000) - 1) AS i, float8div(i, pg_temp.scaled(1500000)) AS age;

CREATE TABLE items (order_id int, product_id int, quantity int, price numeric, discount numeric, tax numeric);
INSERT INTO items SELECT pg_temp.id(i / 4), pg_temp.id(pg_temp.popular(i, 20, pg_temp.scaled(200000))), 1 + pg_temp.popular(i, 21, 12),
	pg_temp.cash(5 + 400 * pg_temp.draw(i, 22) ^ 2, i), pg_temp.cash(0.3 * pg_temp.draw(i, 23) ^ 4, i), pg_temp.cash(0.05 * pg_temp.any_of(i, 24, 5), i)
	FROM generate_series(0, 4 * pg_temp.scaled(1500000) - 1) AS i;

CREATE TABLE shipments (order_id int PRIMARY KEY, carrier_id int, city_id int, transit int, cost numeric);
INSERT INTO shipments SELECT pg_temp.id(i), pg_temp.id(carrier), pg_temp.id(pg_temp.popular(i, 26, 2000)), 1 + 2 * carrier + pg_temp.any_of(i, 27, 4),
	pg_temp.cash(2 + 20 * pg_temp.draw(i, 28), i) FROM generate_series(0, pg_temp.scaled(1470000) - 1) AS i, pg_temp.popular(i, 25, 20) AS carrier;

CREATE TABLE refunds (order_id int, product_id int, reason text, amount numeric);
INSERT INTO refunds SELECT pg_temp.id(i / 4), pg_temp.id(pg_temp.popular(i, 20, pg_temp.scaled(200000))),
	(ARRAY['unwanted', 'size', 'damaged', 'late', 'fraud'])[1 + pg_temp.popular(i, 30, 5)], pg_temp.cash(5 + 200 * pg_temp.draw(i, 31), i)
	FROM generate_series(0, 4 * pg_temp.scaled(1500000) - 1) AS i WHERE pg_temp.draw(i, 29) < 0.06;

CREATE TABLE reviews (product_id int, customer_id int, stars int);
INSERT INTO reviews SELECT pg_temp.id(pg_temp.popular(i, 32, pg_temp.scaled(200000))), pg_temp.id(pg_temp.popular(i, 33, pg_temp.scaled(300000))),
	5 - pg_temp.popular(i, 34, 5) FROM generate_series(0, pg_temp.scaled(800000) - 1) AS i;
