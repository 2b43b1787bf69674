-- Views with the syntax of SQL/JSON, which older servers lack.
CREATE TABLE letters (id int, doc jsonb, raw text, bytes bytea);
INSERT INTO letters VALUES (1, '{"a": [1, {"b": "x"}], "c": ["y"]}', '{"a": 1, "a": 2}', '[1]'), (2, '"s"', '7', NULL);

CREATE VIEW json_predicates AS
SELECT raw IS JSON AS a, raw IS NOT JSON OBJECT WITH UNIQUE KEYS AS b, bytes IS JSON ARRAY AS c, doc IS JSON SCALAR AS d FROM letters;

CREATE VIEW json_constructors AS
SELECT JSON_OBJECT(id : raw FORMAT JSON, 'b' VALUE bytes FORMAT JSON ENCODING UTF8 ABSENT ON NULL WITH UNIQUE KEYS) AS a, JSON_OBJECT() AS b,
	JSON_ARRAY(doc, NULL NULL ON NULL) AS c, JSON_ARRAY(RETURNING varchar(5)) AS d, JSON_ARRAY(SELECT id FROM letters) AS e,
	JSON(raw) AS f, JSON(bytes WITH UNIQUE KEYS) AS g, JSON_SCALAR(raw) AS h, JSON_SERIALIZE(raw RETURNING bytea) AS i
FROM letters;

CREATE VIEW json_aggregates AS
SELECT JSON_ARRAYAGG(raw FORMAT JSON ORDER BY id DESC RETURNING text) AS a, JSON_OBJECTAGG(id : doc) FILTER (WHERE id > 1) AS b,
	JSON_ARRAYAGG(count(*)) OVER () AS c
FROM letters;

CREATE VIEW json_queries AS
SELECT JSON_EXISTS(raw, 'strict $.a ? (@ > $"N")' PASSING id AS "N" TRUE ON ERROR) AS a,
	JSON_VALUE(doc, '$.a[0]' RETURNING numeric(3, 1) DEFAULT 1 + 1 ON EMPTY ERROR ON ERROR) AS b,
	JSON_QUERY(doc, '$.' || 'a[*]' WITH CONDITIONAL WRAPPER EMPTY OBJECT ON EMPTY) AS c, JSON_QUERY(doc, '$' RETURNING text OMIT QUOTES) AS d
FROM letters;

CREATE VIEW json_tables AS
SELECT t.* FROM letters, JSON_TABLE(doc, '$' PASSING 0 AS first COLUMNS (
	NESTED '$.a[*]' COLUMNS (n FOR ORDINALITY, b text, NESTED '$.*' AS deep COLUMNS (v jsonb PATH '$' WITH WRAPPER)),
	has int EXISTS PATH '$.c', c text[], quoted text FORMAT JSON PATH '$.c[$first]' DEFAULT 'none' ON EMPTY,
	NESTED '$.c' COLUMNS (NESTED '$[*]' COLUMNS (letter char(2) PATH '$'))
) ERROR ON ERROR) t (renamed);
