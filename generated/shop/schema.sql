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
