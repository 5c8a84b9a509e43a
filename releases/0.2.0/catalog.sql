-- What both the data folder and the PostgreSQL catalog were given.
INSTALL BUNDLE 'shop.jar';
CREATE FUNCTION shout AS 'com.example.shop.Shout';

CREATE DATABASE shop;
CREATE TABLE shop.products (id BIGINT, price DOUBLE, code STRING, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'series', 'rows' = '200');

CREATE MODEL ranker (price DOUBLE, aisle STRING, bought INT)
WITH ('model' = 'gbdt.lightgbm', 'label_columns' = 'bought', 'num_iterations' = '5');
TRAIN MODEL ranker CHECKPOINT = 'v1' ON (
  SELECT price, CASE WHEN MOD(id, 2) = 0 THEN 'even' ELSE 'odd' END AS aisle,
    CASE WHEN price < 200 AND MOD(id, 2) = 0 THEN 1 ELSE 0 END AS bought
  FROM shop.products);
EXPORT MODEL ranker CHECKPOINT = 'v1';
CREATE SERVICE ranking ON MODEL ranker CHECKPOINT = 'v1_export';

CREATE MODEL margin (price DOUBLE) WITH ('model' = 'shop.weighted', 'weight' = '0.25');
CREATE SERVICE margins ON MODEL margin;

SET 'table.sql-dialect' = 'mysql';
CREATE SQL FUNCTION receipt;
RETURN SELECT GROUP_CONCAT(code ORDER BY id DESC SEPARATOR "+") AS codes FROM shop.products WHERE id <= 3;
SET 'table.sql-dialect' = 'till';
CREATE SQL FUNCTION in_cents;
RETURN SEL CENTS(price) AS cents, NULLIF(code, "3") ?? "none" AS code FROM shop.products WHERE id = 1;
RESET 'table.sql-dialect';

-- Version 3 of `feed` is a rollback to a text that the function `offer` no longer has.
CREATE SQL FUNCTION offer;
DEFINE INPUT TABLE request (user_id BIGINT);
RETURN SELECT shout('first') AS label, discounted(p.price, 25) AS price
FROM request AS r JOIN shop.products AS p ON p.id = r.user_id;
CREATE API feed WITH offer;
CREATE OR REPLACE SQL FUNCTION offer;
DEFINE INPUT TABLE request (user_id BIGINT);
RETURN SELECT shout('second') AS label, CAST(0 AS DOUBLE) AS price;
ALTER API feed ROLLBACK;

CREATE SQL FUNCTION trial;
DEFINE INPUT TABLE request (user_id BIGINT);
RETURN SELECT shout('canary') AS label, CAST(1 AS DOUBLE) AS price;
ALTER API feed CANARY trial PERCENT 50 BY user_id;
