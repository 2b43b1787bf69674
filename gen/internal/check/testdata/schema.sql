CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy');
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);

-- One column of every supported type.
CREATE TABLE typed (
    c_bool bool, c_int2 int2, c_int4 int4, c_int8 int8, c_float4 float4, c_float8 float8,
    c_numeric numeric(10,2), c_money money, c_oid oid, c_text text, c_varchar varchar(9), c_bpchar char(4),
    c_name name, c_bytea bytea, c_date date, c_time time, c_timetz timetz, c_timestamp timestamp,
    c_timestamptz timestamptz, c_interval interval, c_uuid uuid, c_inet inet, c_cidr cidr, c_json json,
    c_jsonb jsonb, c_mood mood, c_ints int4[], c_longs int8[], c_texts text[], c_varchars varchar(9)[], c_moods mood[]
);

CREATE TABLE stores (id int PRIMARY KEY, region text, opened date, rank positive);
CREATE TABLE sales (id int8, store int8, day date, total numeric(10,2), note varchar(20));
CREATE TABLE words (plain text, c text COLLATE "C", icu text COLLATE "und-x-icu", loose text COLLATE loose);
CREATE TABLE exotic (p point, n int, twice int GENERATED ALWAYS AS (n * 2) STORED,
    odd float8 GENERATED ALWAYS AS (p[0]) STORED, thrice int8 GENERATED ALWAYS AS (n * 3) VIRTUAL,
    lost float8 GENERATED ALWAYS AS (p[1]) VIRTUAL);
CREATE SCHEMA archive;
CREATE TABLE archive.sales (id int8, year int);

CREATE VIEW big_sales (shop, amount) AS SELECT store, total, day FROM sales WHERE total > 300;
CREATE VIEW exotic_view AS SELECT p, n FROM exotic;
CREATE VIEW ranked AS SELECT id, total FROM sales FOR UPDATE;
CREATE MATERIALIZED VIEW daily AS SELECT day, sum(total) AS total FROM sales GROUP BY day;

-- TPC-H.
CREATE TABLE nation (n_nationkey int, n_name char(25), n_regionkey int, n_comment varchar(152));
CREATE TABLE region (r_regionkey int, r_name char(25), r_comment varchar(152));
CREATE TABLE part (p_partkey int, p_name varchar(55), p_mfgr char(25), p_brand char(10), p_type varchar(25),
    p_size int, p_container char(10), p_retailprice decimal(15,2), p_comment varchar(23));
CREATE TABLE supplier (s_suppkey int, s_name char(25), s_address varchar(40), s_nationkey int, s_phone char(15),
    s_acctbal decimal(15,2), s_comment varchar(101));
CREATE TABLE partsupp (ps_partkey int, ps_suppkey int, ps_availqty int, ps_supplycost decimal(15,2), ps_comment varchar(199));
CREATE TABLE customer (c_custkey int, c_name varchar(25), c_address varchar(40), c_nationkey int, c_phone char(15),
    c_acctbal decimal(15,2), c_mktsegment char(10), c_comment varchar(117));
CREATE TABLE orders (o_orderkey int8, o_custkey int, o_orderstatus char(1), o_totalprice decimal(15,2), o_orderdate date,
    o_orderpriority char(15), o_clerk char(15), o_shippriority int, o_comment varchar(79));
CREATE TABLE lineitem (l_orderkey int8, l_partkey int, l_suppkey int, l_linenumber int, l_quantity decimal(15,2),
    l_extendedprice decimal(15,2), l_discount decimal(15,2), l_tax decimal(15,2), l_returnflag char(1), l_linestatus char(1),
    l_shipdate date, l_commitdate date, l_receiptdate date, l_shipinstruct char(25), l_shipmode char(10), l_comment varchar(44));
