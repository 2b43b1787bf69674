-- The sample's tables, and invented rows that are the same every time.
CREATE TYPE payment AS ENUM ('cash', 'card', 'voucher');

CREATE TABLE stores (
    id     integer PRIMARY KEY,
    city   text NOT NULL,
    opened date NOT NULL
);

CREATE TABLE products (
    id       integer PRIMARY KEY,
    name     text NOT NULL,
    category text NOT NULL,
    price    numeric(8, 2) NOT NULL
);

CREATE TABLE sales (
    id         bigint PRIMARY KEY,
    store_id   integer NOT NULL REFERENCES stores,
    product_id integer NOT NULL REFERENCES products,
    day        date NOT NULL,
    quantity   integer NOT NULL,
    paid_by    payment NOT NULL,
    total      numeric(10, 2) NOT NULL,
    coupon     text
);

INSERT INTO stores VALUES
    (1, 'Lisbon', '2015-03-02'), (2, 'Nairobi', '2017-09-18'), (3, 'Osaka', '2019-01-07'),
    (4, 'Quito', '2021-06-14'), (5, 'Tromsø', '2023-11-20');

INSERT INTO products VALUES
    (1, 'Espresso beans', 'coffee', 14.50), (2, 'Filter blend', 'coffee', 9.90), (3, 'Decaf', 'coffee', 11.25),
    (4, 'Sencha', 'tea', 7.80), (5, 'Assam', 'tea', 5.40), (6, 'Rooibos', 'tea', 4.95),
    (7, 'Grinder', 'equipment', 89.00), (8, 'Kettle', 'equipment', 42.00), (9, 'Mug', 'equipment', 8.50);

CREATE FUNCTION pg_temp.pick(n integer, salt text, choices integer) RETURNS integer
    RETURN ('x' || left(md5(n || salt), 7))::bit(28)::integer % choices;

INSERT INTO sales
SELECT n, 1 + pg_temp.pick(n, 'store', 5), products.id, date '2025-01-01' + (n - 1) * 365 / 2000, quantity,
       (ARRAY['cash', 'card', 'card', 'card', 'voucher'])[1 + pg_temp.pick(n, 'payment', 5)]::payment,
       quantity * price * CASE WHEN coupon IS NULL THEN 1 ELSE 0.9 END, coupon
FROM generate_series(1, 2000) AS n
JOIN products ON products.id = 1 + pg_temp.pick(n, 'product', 9),
LATERAL (SELECT 1 + pg_temp.pick(n, 'quantity', 4), (ARRAY['WELCOME', 'LOYAL'])[1 + pg_temp.pick(n, 'coupon', 12)]) AS picked (quantity, coupon)
ORDER BY n;

VACUUM (FREEZE, ANALYZE);
