CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');

CREATE TABLE things (
    id int PRIMARY KEY,
    flag bool, small int2, big int8, object oid, single float4, double float8, amount numeric(9, 2), exact numeric, price money,
    note text, code varchar(4), padded char(3), label name, raw bytea,
    day date, clock time(0), zoned timetz, stamp timestamp, instant timestamptz, span interval,
    token uuid, host inet, network cidr, document json, tree jsonb, mood mood,
    place point,
    numbers int[], words varchar(3)[], moods mood[], trees jsonb[], blobs bytea[],
    twice int GENERATED ALWAYS AS (id * 2) STORED
);

CREATE TABLE events (id bigint NOT NULL, kind text NOT NULL, amount numeric(8, 2));

CREATE TABLE parts (id int NOT NULL) PARTITION BY RANGE (id);
CREATE TABLE parts_low PARTITION OF parts FOR VALUES FROM (0) TO (10);
CREATE TABLE parts_rest PARTITION OF parts DEFAULT;
CREATE TYPE guest AS (name text, mood mood);
CREATE TABLE stays (id int NOT NULL, who guest, party guest[], nights daterange, rooms int4multirange);
