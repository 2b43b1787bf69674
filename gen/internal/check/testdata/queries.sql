-- Each statement must get the server's column names and types, or its error.

-- Names.
SELECT *, s.*, public.sales.id, rank + 1 FROM ONLY sales, stores s (a, b);
SELECT public.sales.id, year FROM sales, archive.sales;
SELECT FROM sales;
TABLE big_sales;
SELECT * FROM daily;
SELECT n, twice, odd, thrice FROM exotic;
SELECT n FROM exotic_view, (SELECT * FROM exotic) e (p, m) WHERE EXISTS (SELECT * FROM exotic);
SELECT totl FROM sales;
SELECT s.totl FROM sales s;
SELECT sales.id FROM sales s;
SELECT x.id FROM sales;
SELECT id FROM sales, stores;
SELECT sales.id FROM sales, archive.sales;
SELECT * FROM sale;
SELECT * FROM archive.stores;
SELECT * FROM sales, sales;
SELECT * FROM stores s (a, b, c, d, e);
SELECT *;

-- Grouping.
SELECT c_text = $1::name FROM typed GROUP BY c_text = $1::name;
SELECT store, count(*), sum(total), sum(total) + 1, every(total > 0), variance(id), min(note), count(NULL), max('a') FROM sales GROUP BY 1 HAVING count(*) > 1;
SELECT store + 1 AS k, (store + 1) * 2, lower(note) FROM sales GROUP BY k, note ORDER BY max(day);
SELECT id, region, (SELECT count(*) FROM sales WHERE day > opened) FROM stores GROUP BY id;
SELECT store, (SELECT max(region) FROM stores WHERE stores.id = store) FROM sales GROUP BY store;
SELECT sum((SELECT rank FROM stores WHERE stores.id = store)) FROM sales;
SELECT (SELECT rank + 0 FROM stores WHERE stores.id = store), count(*) FROM sales GROUP BY 1;
SELECT c_int4 = ANY (c_ints), c_ints::text[] FROM typed GROUP BY c_int4 = ANY (c_ints), c_ints::text[];
SELECT store, day, GROUPING(store, day), 'a' FROM sales GROUP BY DISTINCT ROLLUP (store, day), CUBE ((store, id), 4), GROUPING SETS ((), note) ORDER BY GROUPING(store, day);
SELECT GROUPING(store) FROM sales GROUP BY (store, day);
SELECT 1 FROM sales GROUP BY ();
SELECT 1 FROM sales HAVING true;
SELECT string_agg(DISTINCT note, ',' ORDER BY note), array_agg(id ORDER BY day DESC) FILTER (WHERE id > 0), count(DISTINCT note) FROM sales;
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total DESC), percentile_disc($1::float8) WITHIN GROUP (ORDER BY note) FROM sales;
SELECT percentile_disc($1) WITHIN GROUP (ORDER BY note) FROM sales;
SELECT day, count(*) FROM sales;
SELECT s.day FROM sales s GROUP BY store;
SELECT store + 1 FROM sales GROUP BY store + 2;
SELECT day AS store FROM sales GROUP BY store;
SELECT region FROM stores GROUP BY ROLLUP (id);
SELECT (SELECT 1 WHERE day > now()) FROM sales GROUP BY store;
SELECT store FROM sales GROUP BY store ORDER BY day;
SELECT store FROM sales GROUP BY store HAVING total > 0;
SELECT count(*) FROM sales GROUP BY 1;
SELECT 1 FROM sales GROUP BY sum(id);
SELECT 1 FROM sales GROUP BY 2;
SELECT 1 FROM sales GROUP BY 'a';
SELECT 1 FROM sales WHERE sum(id) > 0;
SELECT 1 FROM sales JOIN stores ON sum(store) > 0;
SELECT sum(count(*)) FROM sales;
SELECT sum(id) FILTER (WHERE max(id) > 0) FROM sales;
SELECT GROUPING(day) FROM sales GROUP BY store;
SELECT 1 FROM sales WHERE GROUPING(day) = 0 GROUP BY day;
SELECT 1 FROM typed GROUP BY c_json;
SELECT count(DISTINCT c_json) FROM typed;
SELECT count() FROM sales;
SELECT sum(*) FROM sales;
SELECT array_agg(DISTINCT id ORDER BY day) FROM sales;
SELECT percentile_cont(0.5, 1.0) FROM sales;
SELECT sum() WITHIN GROUP (ORDER BY id) FROM sales;
SELECT 1 FROM sales GROUP BY CUBE (id, id, id, id, id, id, id, id, id, id, id, id, id);
SELECT 1 FROM sales GROUP BY CUBE (id, id, id, id, id, id, id), CUBE (id, id, id, id, id, id);

-- DISTINCT, ORDER BY and LIMIT.
SELECT DISTINCT store, total * 2, 'a' FROM sales ORDER BY total * 2 DESC NULLS LAST, 1 USING > LIMIT 2.5 OFFSET '1';
SELECT id, id, day AS total FROM sales ORDER BY id, total, -store FETCH FIRST ROW ONLY;
SELECT id FROM sales LIMIT ALL;
SELECT id AS x, day AS x FROM sales ORDER BY x;
SELECT id AS x FROM sales ORDER BY x + 1;
SELECT id FROM sales ORDER BY 0;
SELECT DISTINCT id FROM sales ORDER BY day;
SELECT DISTINCT c_json FROM typed;
SELECT c_json FROM typed ORDER BY 1;
SELECT id FROM sales LIMIT id;
SELECT id FROM sales LIMIT true;
SELECT id FROM sales OFFSET count(*);

-- Joins.
SELECT * FROM sales JOIN stores USING (id);
SELECT id, sales.id, u.id, count(*) FROM sales FULL JOIN stores USING (id) AS u GROUP BY id, sales.id;
SELECT * FROM stores NATURAL LEFT JOIN sales NATURAL RIGHT JOIN daily CROSS JOIN words;
SELECT j.* FROM (sales JOIN stores ON store = stores.id) j (a, b);
SELECT sales.id FROM (sales JOIN stores ON true) j;
SELECT 1 FROM words, sales JOIN stores ON words.c = region;
SELECT 1 FROM sales JOIN stores ON 1;
SELECT 1 FROM sales JOIN stores USING (day);
SELECT 1 FROM sales JOIN stores USING (id, id);
SELECT 1 FROM sales JOIN stores s (a, id) USING (id);
SELECT 1 FROM (sales CROSS JOIN stores) JOIN archive.sales a USING (id);

-- Subqueries.
SELECT (SELECT max(day) FROM sales), (SELECT 1)::text, EXISTS (SELECT), id IN (SELECT store FROM sales), id > ALL (SELECT 1.5), (id, opened) NOT IN (SELECT store, day FROM sales) FROM stores;
SELECT (SELECT x FROM (SELECT id AS x) inner_query) FROM stores;
SELECT * FROM (SELECT 1, 'a', NULL);
WITH a AS (SELECT 1 AS x), sales (y) AS (SELECT x, id FROM a, sales) SELECT * FROM a, sales, sales again WHERE x IN (SELECT y FROM sales);
SELECT (SELECT 1, 2);
SELECT 1 IN (SELECT 1, 2);
SELECT (1, 2) IN (SELECT 1);
SELECT 1 IN (SELECT 'a');
SELECT * FROM stores, (SELECT stores.id) x;
WITH a AS (SELECT 1), a AS (SELECT 2) SELECT 1;
WITH a AS (SELECT * FROM a) SELECT 1;
WITH a (x, y) AS (SELECT 1) SELECT 1;

-- Set operations and VALUES.
SELECT id, NULL AS x, '1' FROM stores UNION SELECT store, day, 2.5 FROM sales ORDER BY x, 1 LIMIT 1;
SELECT id FROM stores INTERSECT SELECT store FROM sales EXCEPT (SELECT 1 ORDER BY 1 LIMIT 1) UNION ALL VALUES (2.5);
VALUES (1, 'a'), (2.5, NULL) ORDER BY column1 + 1;
SELECT NULL UNION SELECT NULL UNION SELECT 1;
SELECT 1 UNION SELECT 1, 2;
SELECT 1 EXCEPT SELECT now();
SELECT 1 AS x UNION SELECT 2 ORDER BY x + 1;
SELECT c_json FROM typed UNION SELECT c_json FROM typed;
VALUES (1), (1, 2);
VALUES (1), (true);
VALUES (count(*));
