CREATE TABLE modern (
    id int4range, valid daterange, a int CONSTRAINT named NOT NULL, b int, c int, d int NOT NULL, e int,
    v int GENERATED ALWAYS AS (a * (b + 1)) VIRTUAL,
    w int CONSTRAINT w_is GENERATED ALWAYS AS (a) NOT NULL,
    CONSTRAINT b_there NOT NULL b,
    CHECK (a > 0) NOT ENFORCED,
    PRIMARY KEY (id, valid WITHOUT OVERLAPS)
);
CREATE TABLE refers (
    id int4range, period daterange, x int CHECK (x > 0) ENFORCED,
    CONSTRAINT link FOREIGN KEY (id, PERIOD period) REFERENCES modern (id, PERIOD valid) NOT ENFORCED
);
ALTER TABLE refers ALTER CONSTRAINT link ENFORCED;
ALTER TABLE modern ADD CONSTRAINT later NOT NULL c NOT VALID, ADD NOT NULL e, ADD f int GENERATED ALWAYS AS (e);
ALTER TABLE modern DROP CONSTRAINT named, DROP CONSTRAINT modern_d_not_null;
CREATE TABLE base (a int, n numeric(3,-2));
CREATE TABLE heir (NOT NULL a) INHERITS (base);
