-- A few thousand rows, crowded around the queries' parameters so that each of them finds some.

CREATE FUNCTION pg_temp.draw(seed int, what text, bound int) RETURNS int
    RETURN ('x' || left(md5(seed || what), 7))::bit(28)::int % bound;
CREATE FUNCTION pg_temp.pick(seed int, choices text) RETURNS text
    RETURN split_part(choices, '|', 1 + pg_temp.draw(seed, choices, 1 + regexp_count(choices, '\|')));

INSERT INTO region SELECT n - 1, name, '' FROM string_to_table('AMERICA|ASIA|EUROPE|MIDDLE EAST', '|') WITH ORDINALITY r(name, n);
INSERT INTO nation SELECT n - 1, name, (n - 1) / 2, ''
FROM string_to_table('BRAZIL|CANADA|CHINA|INDIA|FRANCE|GERMANY|SAUDI ARABIA', '|') WITH ORDINALITY r(name, n);

INSERT INTO supplier
SELECT n, 'Supplier#' || n, 'street ' || n, n % 7, 10 + n % 7 || '-555', pg_temp.draw(n, 'balance', 999999) / 100.0,
    pg_temp.pick(n, 'prompt|cheap|far|Customer sent Complaints')
FROM generate_series(1, 40) n;

INSERT INTO customer
SELECT n, 'Customer#' || n, 'road ' || n, pg_temp.draw(n, 'nation', 7), pg_temp.pick(n, '13|31|23|29|11|12') || '-555',
    pg_temp.draw(n, 'balance', 999999) / 100.0 - 999, pg_temp.pick(n, 'BUILDING|MACHINERY'), 'note ' || n
FROM generate_series(1, 150) n;

INSERT INTO part
SELECT n, pg_temp.pick(n, 'forest blue|pale green|forest green|red'), 'Maker#' || n % 5,
    'Brand#' || pg_temp.pick(n, '12|23|34|45'),
    pg_temp.pick(n, 'SMALL BRASS|PROMO BRASS|ECONOMY ANODIZED STEEL|MEDIUM POLISHED TIN'),
    pg_temp.pick(n, '3|9|15|15|20')::int, pg_temp.pick(n, 'SM CASE|MED BOX|LG PACK'), 900 + n / 10.0, ''
FROM generate_series(1, 120) n;

INSERT INTO partsupp
SELECT p, 1 + (p + 11 * s) % 40, pg_temp.draw(4 * p + s, 'stock', 60), 1 + pg_temp.draw(4 * p + s, 'cost', 99999) / 100.0, ''
FROM generate_series(1, 120) p, generate_series(0, 3) s;

-- The last third of the customers have no orders.
INSERT INTO orders
SELECT n, 1 + pg_temp.draw(n, 'customer', 100), pg_temp.pick(n, 'F|O'), pg_temp.draw(n, 'price', 9999999) / 100.0,
    date '1993-06-01' + pg_temp.draw(n, 'day', 1100), pg_temp.pick(n, '1-URGENT|2-HIGH|5-LOW'), 'Clerk', 0,
    pg_temp.pick(n, 'plain|special|no special requests')
FROM generate_series(1, 700) n;

INSERT INTO lineitem
SELECT o_orderkey, part, 1 + (part + 11 * pg_temp.draw(n, 'supplier', 4)) % 40, line, quantity, quantity * (900 + part / 10.0),
    pg_temp.draw(n, 'discount', 11) / 100.0, pg_temp.draw(n, 'tax', 9) / 100.0, pg_temp.pick(n, 'A|N|R'), o_orderstatus,
    shipped, o_orderdate + 30 + pg_temp.draw(n, 'commit', 60), shipped + 1 + pg_temp.draw(n, 'receipt', 30),
    pg_temp.pick(n, 'DELIVER IN PERSON|NONE'), pg_temp.pick(n, 'AIR|AIR|MAIL|SHIP'), ''
FROM orders, generate_series(1, CASE WHEN o_orderkey % 50 = 0 THEN 12 ELSE 1 + o_orderkey % 5 END) line,
    LATERAL (SELECT 16 * o_orderkey + line) l(n),
    LATERAL (SELECT 1 + pg_temp.draw(n, 'part', 120), 1 + pg_temp.draw(n, 'quantity', 50), o_orderdate + pg_temp.draw(n, 'ship', 120))
        v(part, quantity, shipped)
ORDER BY n;
