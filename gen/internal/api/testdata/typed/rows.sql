INSERT INTO things (id) VALUES (1);
INSERT INTO things VALUES
(2, true, -32768, 9223372036854775807, 4294967295, 1.5, -2.25e100, 1234567.5, 1e45 + 0.001, 12.34,
 'tab	and "é"', 'abcd', 'a', 'pg', '\x00ff', '2024-02-29', '23:59:59', '01:02:03.5+05:30', '1999-12-31 23:59:59.999999',
 '2024-06-01 12:00+02', '1 year -2 days 03:04:05', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '10.1.2.3', '10.1.2.3/32',
 '{"b": 1,  "a": 2}', '{"b": 1.50, "a": [null]}', 'glad', '(1,2)',
 '[0:1][1:2]={{1,NULL},{3,4}}', '{"a b",NULL,""}', '{sad,NULL}', '{"{\"a\": 1}"}', '{"\\x01"}'),
(3, false, 0, 0, 0, 'NaN', '-Infinity', 'NaN', 'Infinity', -1,
 repeat('long ', 20000), '', '', '', '', 'infinity', '24:00', '00:00-15:59', '-infinity',
 'infinity', '0', '00000000-0000-0000-0000-000000000000', '::1/64', '2001:db8::/32',
 'null', '"x"', 'sad', NULL, '{}', '{}', '{}', '{}', '{}');

INSERT INTO events SELECT n, 'kind ' || n % 7, nullif(n % 1000, 0) / 8.0 FROM generate_series(1, 50000) AS n;
INSERT INTO parts SELECT generate_series(5, 15);
INSERT INTO stays VALUES (1, '("A ""n""",glad)', '{"(,sad)",NULL}', '[2024-01-01,2024-01-05]', '{[1,3),[7,8)}'), (2, NULL, NULL, 'empty', '{}');
