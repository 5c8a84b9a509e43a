CACHE TABLE visits AS SELECT 1 AS id, DATE '2024-01-31' AS born, TIMESTAMP '2024-01-31 10:20:30' AS seen, '20240131' AS dt;

-- case: a literal that looks like a date is no count since 1970
SELECT id FROM visits WHERE born > '20240101';
-- error: line 1, column 29: '20240101' as a time is not supported.*write '2024-01-01'
SELECT seen BETWEEN '20240101083000' AND '2024-02-01' FROM visits;
-- error: write '2024-01-01 08:30:00'
SELECT (born, id) > ('20240101', 1) FROM visits;
-- error: write '2024-01-01'
SELECT id FROM visits WHERE born IN (SELECT '20240101');
-- error: write '2024-01-01'
SELECT CAST('20240101' AS DATE);
-- error: write '2024-01-01'
SELECT date_add('20240101', 1);
-- error: write '2024-01-01'

-- case: nor is it stored as one
CREATE TABLE birthdays (id INT, born DATE, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'filesystem');
INSERT INTO birthdays VALUES (1, '2024-01-01'), (2, '20240102');
-- error: write '2024-01-02'
INSERT INTO birthdays (born, id) SELECT '20240101' AS born, id FROM visits LIMIT 1;
-- error: write '2024-01-01'
UPDATE birthdays SET born = '20240101';
-- error: write '2024-01-01'
INSERT INTO birthdays VALUES (1, '19000');
SELECT * FROM birthdays;
-- rows: [[1, 19000]]

-- case: other digits, and those of a column or a variable, are counts
SET 'since' = '20240131';
SELECT born = '19753', seen = '1706696430000', seen > '20241301', CAST(dt AS TIMESTAMP), seen > `get`('since'), dt > '20240101' FROM visits;
-- rows: [[true, true, true, 20240131, true, true]]

-- case: in another dialect digits are no time, wherever they come from
SET 'table.sql-dialect' = 'hive';
SELECT id FROM visits WHERE dt >= date_sub(born, 7);
-- error: a string of digits as a time is not supported
SELECT id FROM visits WHERE born IN (SELECT dt FROM visits);
-- error: a string of digits as a time is not supported
SELECT id FROM visits WHERE born = to_date(dt, 'yyyyMMdd') AND seen > cast(born AS string);
-- rows: [[1]]
SET 'table.sql-dialect' = 'postgresql';
SET 'since' = '20240131';
SELECT id FROM visits WHERE seen > get('since');
-- error: a string of digits as a time is not supported

-- case: a date is its midnight in a difference with a timestamp
SELECT TIMESTAMPDIFF(HOUR, born, seen), TIMESTAMPDIFF(SECOND, seen, born), TIMESTAMPDIFF(MONTH, DATE '2023-01-01', seen), CAST((seen - born) HOUR AS INT) FROM visits;
-- rows: [[10, -37230, 12, 10]]

-- case: nor as a function's argument
SET 'table.sql-dialect' = 'postgresql';
SELECT date_trunc('day', dt) FROM visits;
-- error: a string of digits as a time is not supported
