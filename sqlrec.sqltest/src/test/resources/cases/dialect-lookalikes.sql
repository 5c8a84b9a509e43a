-- What resembles a refused construct, and is not one.
CACHE TABLE t AS SELECT * FROM (VALUES (1, 2, TIMESTAMP '2024-01-01 10:30:00')) AS t (id, low_priority, ts);

-- case: a window's arguments may be named
SELECT CAST(window_start AS VARCHAR) FROM TABLE(TUMBLE(DATA => TABLE t, TIMECOL => DESCRIPTOR(ts), SIZE => INTERVAL '1' HOUR));
-- rows: [["2024-01-01 10:00:00"]]

-- case: a reserved word where a name is due needs quotes
SELECT limit - id FROM t;
-- error: put it in backticks
UPDATE t SET order = 1;
-- error: put it in backticks

-- case: a modifier is one only after its verb
SET 'table.sql-dialect' = 'mysql';
SELECT DISTINCT HIGH_PRIORITY SQL_NO_CACHE SUM(low_priority + 1) FROM t;
-- rows: [[3]]

-- case: strings on both sides of a UNION in brackets
SET 'table.sql-dialect' = 'postgresql';
CACHE TABLE u AS (SELECT id, '1' AS src FROM t) UNION ALL (SELECT id, '2' FROM t);
SELECT src FROM u ORDER BY src;
-- rows: [["1"], ["2"]]

-- case: a setting that changes no answer is a variable
SET 'table.sql-dialect' = 'postgresql';
SET search_path = public;
SET timezone = 'Etc/UTC';
RESET timezone;
SET 'table.sql-dialect' = 'hive';
SET spark.sql.ansi.enabled=false;
SELECT `get`('search_path'), `get`('timezone'), `get`('spark.sql.ansi.enabled');
-- rows: [["public", null, "false"]]
