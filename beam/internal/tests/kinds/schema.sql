CREATE TYPE mood AS ENUM ('calm', 'cross');
CREATE TYPE reading AS (label text, amount numeric);

CREATE TABLE samples (
    id integer NOT NULL,
    flag boolean, small smallint, large bigint, object oid, single real, twice double precision,
    amount numeric, price money, words text, raw bytea, document jsonb, key uuid, host inet,
    day date, clock time, zoned timetz, stamp timestamp, instant timestamptz, span interval,
    grid numeric[], stretch numrange, days datemultirange, mood mood, reading reading, place point
);
