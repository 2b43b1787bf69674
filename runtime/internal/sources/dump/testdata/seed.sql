CREATE TYPE mood AS ENUM ('calm');
CREATE DOMAIN price AS numeric(10,2);
CREATE TABLE person(name varchar(9) PRIMARY KEY, m mood[], i interval day to second(2));
CREATE TABLE staff(pay price) INHERITS (person);
CREATE TABLE sales(store int, note text) PARTITION BY RANGE (store);
CREATE TABLE sales_1 PARTITION OF sales FOR VALUES FROM (MINVALUE) TO (5);
INSERT INTO staff VALUES ('it''s', '{calm}', '1 day', 2);
INSERT INTO sales VALUES (1, E'a\nb'), (2, NULL);
