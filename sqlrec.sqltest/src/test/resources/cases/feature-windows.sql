CACHE TABLE clicks AS SELECT * FROM (VALUES (1, 'ann', 1000, 'tea', 10), (2, 'ann', 2000, 'jam', 20),
  (3, 'ann', 2000, 'tea', NULL), (4, 'bo', 2500, 'oat', 5), (5, 'ann', 4000, 'tea', 40)) AS v(id, who, ts, kind, price);
CACHE TABLE buys AS SELECT * FROM (VALUES (500, 'ann', 1), (2000, 'ann', 2), (9000, 'ann', 3)) AS v(ts, who, price);

-- case: a frame of time ends at the current row, and not at its peers
SELECT id, SUM(price) OVER w AS spent, COUNT(*) OVER w AS n, FROM clicks
WINDOW w AS (PARTITION BY who ORDER BY ts ROWS_RANGE BETWEEN 2s PRECEDING AND CURRENT ROW);
-- rows: [[1, 10, 1], [2, 30, 2], [3, 30, 3], [4, 5, 1], [5, 60, 3]]
SELECT COUNT(*) OVER (ORDER BY ts ROWS_RANGE 2s OPEN PRECEDING) FROM clicks;
-- rows: [[1], [2], [3], [4], [2]]

-- case: a union adds history, matched by name and ahead of the main table at equal times
SELECT id, ARRAY_AGG(price) OVER w, lag(price, 1) OVER w FROM clicks WHERE who = 'ann' AND id < 3
WINDOW w AS (UNION buys PARTITION BY who ORDER BY ts ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) ORDER BY ts DESC;
-- rows: [[2, [10, 2, 20], 2], [1, [1, 10], 1]]
WITH big AS (SELECT * FROM buys WHERE price > 1)
SELECT id, SUM(price) OVER (UNION big, (SELECT who, ts, 100 AS price FROM buys) PARTITION BY who ORDER BY ts
  ROWS_RANGE BETWEEN 1d PRECEDING AND CURRENT ROW EXCLUDE CURRENT_ROW INSTANCE_NOT_IN_WINDOW) FROM clicks ORDER BY -ts LIMIT 2;
-- rows: [[5, 202], [4, null]]

-- case: LAST JOIN takes the last match
SELECT id, b.price FROM clicks c LAST JOIN buys b ORDER BY b.ts ON c.who = b.who AND b.ts <= c.ts;
-- rows: [[1, 1], [2, 2], [3, 2], [4, null], [5, 2]]
SELECT id, buys.price FROM clicks LAST JOIN buys ON clicks.who = buys.who WHERE id > 3;
-- rows: [[4, null], [5, 3]]

-- case: feature aggregates work with GROUP BY and with standard windows
SELECT who, count_where(*, price > 10), distinct_count(kind), topn_frequency(kind, 3), avg_cate(price, kind), median(price)
FROM clicks GROUP BY who;
-- rows: [["ann", 2, 2, "tea,jam,NULL", "jam:20.000000,tea:25.000000", 20.0], ["bo", 0, 1, "oat,NULL,NULL", "oat:5.000000", 5.0]]
SELECT top(price, 2) OVER w, at(id, 1) OVER w FROM clicks WINDOW w AS (ORDER BY id DESC ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING);
-- rows: [["20,10", 2], ["20,10", 3], ["20,5", 4], ["40,5", 5], ["40,5", null]]
SELECT sum_cate(price * 0.5, id > 2), max_cate(kind, who), sum_where(price, FALSE), entropy(NULL), top(kind, 0) FROM clicks;
-- rows: [["false:15.0,true:22.5", "ann:tea,bo:oat", null, null, ""]]

-- case: a time is a timestamp, a date or an integer, and a row with none stands alone
SELECT COUNT(*) OVER (ORDER BY at ROWS_RANGE BETWEEN 1h PRECEDING AND CURRENT ROW)
FROM (VALUES (TIMESTAMP '2024-01-01 10:00:00'), (NULL), (TIMESTAMP '2024-01-01 11:00:00'), (NULL),
  (TIMESTAMP '2024-01-01 11:00:01')) AS v(at);
-- rows: [[1], [1], [2], [1], [2]]
SELECT COUNT(*) OVER (ORDER BY d ROWS_RANGE 1d PRECEDING) FROM (VALUES (DATE '2024-01-03'), (DATE '2024-01-04'), (DATE '2024-01-01')) AS v(d);
-- rows: [[1], [2], [1]]
SELECT COUNT(*) OVER (ORDER BY n ROWS_RANGE 5 PRECEDING) FROM (VALUES (-9223372036854775807), (-9223372036854775806), (9223372036854775807)) AS v(n);
-- rows: [[1], [2], [1]]

-- case: a frame may be empty even where its values cannot be NULL
SELECT SUM(1) OVER w IS NULL, MAX(n) OVER w, lag(n) OVER w, AVG(n) OVER w FROM (VALUES (1), (2)) AS v(n)
WINDOW w AS (ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW EXCLUDE CURRENT_ROW);
-- rows: [[true, null, null, null], [false, 1, 1, 1.0]]

-- case: a value that has left a frame leaves no rounding or overflow behind
SELECT SUM(x) OVER w, VAR_POP(x) OVER w = 0 FROM (VALUES (1, 1e30), (2, 0.1e0), (3, 0.1e0)) AS v(n, x)
WINDOW w AS (ORDER BY n ROWS_RANGE 1 PRECEDING) QUALIFY n = 3 AND COUNT(*) OVER w = 2;
-- rows: [[0.2, true]]
SELECT SUM(x) OVER (ORDER BY n ROWS_RANGE 1 PRECEDING) FROM (VALUES (1, 9223372036854775807), (2, 1)) AS v(n, x);
-- error: overflow|does not fit|out of range

-- case: feature windows mix with the rest of SQL
SELECT id, ROW_NUMBER() OVER base, SUM(price) OVER (base ROWS_RANGE 1s PRECEDING) + 1 FROM clicks
WHERE id < 3 WINDOW base AS (PARTITION BY who ORDER BY ts);
-- rows: [[1, 1, 11], [2, 2, 31]]
SELECT ts, SUM(COUNT(*)) OVER (ORDER BY ts ROWS_RANGE 1s PRECEDING) FROM clicks GROUP BY ts ORDER BY ts;
-- rows: [[1000, 1], [2000, 3], [2500, 3], [4000, 1]]
SELECT id, (SELECT MAX(n) FROM (SELECT COUNT(*) OVER (UNION buys ORDER BY ts ROWS_RANGE 2s PRECEDING) AS n
  FROM clicks WHERE who = c.who)) FROM clicks c WHERE id > 3;
-- rows: [[4, 3], [5, 5]]
SELECT c.id, SUM(b.price) OVER (UNION (buys) PARTITION BY c.who ORDER BY c.ts ROWS 1 PRECEDING)
FROM clicks c LAST JOIN buys b ORDER BY b.ts ON c.who = b.who WHERE id < 3;
-- rows: [[1, 4], [2, 5]]
SELECT id, (SELECT COUNT(*) FROM buys WHERE buys.ts < c.ts), COUNT(*) OVER (ORDER BY ts ROWS_RANGE 0s PRECEDING) FROM clicks c;
-- rows: [[1, 1, 1], [2, 1, 1], [3, 1, 2], [4, 2, 1], [5, 2, 1]]
SELECT id, b.price FROM clicks c LAST JOIN buys b ON c.who = b.who AND b.price < (SELECT MAX(price) FROM buys) WHERE b.price > 1 AND id = 1;
-- rows: [[1, 2]]

-- case: the new words are still names
SELECT rows_range, maxsize, open, top, COUNT(*) OVER (PARTITION BY maxsize ORDER BY rows_range ROWS 1 PRECEDING)
FROM (VALUES (1, 2, 3, 4)) AS last (rows_range, maxsize, open, top);
-- rows: [[1, 2, 3, 4, 1]]
SELECT COUNT(*) FROM clicks AS last JOIN buys ON last.ts = buys.ts;
-- rows: [[2]]

-- case: a LAST JOIN on a primary key looks its rows up
CREATE TABLE last_joined (who STRING, age INT, PRIMARY KEY (who) NOT ENFORCED) WITH ('connector' = 'filesystem');
INSERT INTO last_joined VALUES ('ann', 30), ('cy', 50);
SELECT id, age FROM clicks c LAST JOIN last_joined p ORDER BY p.age ON c.who = p.who AND c.price > 10;
-- rows: [[1, null], [2, 30], [3, null], [4, null], [5, 30]]
EXPLAIN SELECT id, years FROM clicks c LAST JOIN (SELECT age AS years, who FROM last_joined) p ON c.who = p.who;
-- text: Last match.*Key lookup join

-- case: a bad window is refused with its cause
SELECT SUM(price) OVER (ORDER BY ts ROWS BETWEEN 2s PRECEDING AND CURRENT ROW) FROM clicks;
-- error: column 51: ROWS counts rows and takes no unit
SELECT SUM(price) OVER (ORDER BY ts ROWS_RANGE BETWEEN 1s PRECEDING AND 1s FOLLOWING) FROM clicks;
-- error: no FOLLOWING
SELECT SUM(price) OVER (ORDER BY ts ROWS_RANGE BETWEEN 1s PRECEDING AND 2s PRECEDING) FROM clicks;
-- error: ends before it starts
SELECT SUM(price) OVER (ORDER BY ts ROWS_RANGE 1s PRECEDING MAXSIZE 0) FROM clicks;
-- error: MAXSIZE must be at least 1
SELECT SUM(price) OVER (ORDER BY ts ROWS_RANGE 1.5s PRECEDING) FROM clicks;
-- error: whole numbers
SELECT SUM(price) OVER (ORDER BY ts ROWS_RANGE 999999999999999d PRECEDING) FROM clicks;
-- error: too large
SELECT SUM(price) OVER (ORDER BY ts ROWS_RANGE 1s PRECEDING FROM clicks;
-- error: found `FROM`, expected MAXSIZE
SELECT SUM(price) OVER (UNION buys ORDER BY ts) FROM clicks;
-- error: expected ROWS or ROWS_RANGE
SELECT SUM(price) OVER (UNION ORDER BY ts ROWS 1 PRECEDING) FROM clicks;
-- error: expected a table
SELECT SUM(price) OVER (ORDER BY ts DESC ROWS_RANGE 1s PRECEDING) FROM clicks;
-- error: one time, ascending
SELECT SUM(price) OVER (ORDER BY kind ROWS_RANGE 1s PRECEDING) FROM clicks;
-- error: a TIMESTAMP, a DATE or an integer, and not VARCHAR
SELECT SUM(price) OVER (UNION sales ORDER BY ts ROWS 1 PRECEDING) FROM clicks;
-- error: column 31: no table `sales`
SELECT MAX(kind) OVER (UNION buys ORDER BY ts ROWS 1 PRECEDING) FROM clicks;
-- error: reads `kind`, which `buys` in its UNION does not have
SELECT SUM(price) OVER (UNION (SELECT ts, 0.5 AS price FROM buys) ORDER BY ts ROWS 1 PRECEDING) FROM clicks;
-- error: `price` is INTEGER in the main table and DECIMAL
SELECT LEAD(price) OVER (ORDER BY ts ROWS_RANGE 1s PRECEDING) FROM clicks;
-- error: LEAD needs a standard window
SELECT lag(price, id) OVER (ORDER BY ts ROWS_RANGE 1s PRECEDING) FROM clicks;
-- error: offset of LAG must be a constant
SELECT CORR(id, price) OVER (ORDER BY ts ROWS_RANGE 1s PRECEDING) FROM clicks;
-- error: CORR is not supported over a feature window
SELECT topn_frequency(kind, 5000) FROM clicks;
-- error: argument 2 of topn_frequency must be a constant from 0 to 1024
SELECT ew_avg(price, 2) FROM clicks;
-- error: from 0 to 1
SELECT sum_where(price) FROM clicks;
-- error: takes a value and a condition
SELECT sum_cate(price) FROM clicks;
-- error: sum_cate
SELECT id FROM clicks c LAST JOIN buys b ORDER BY c.ts ON c.who = b.who;
-- error: only the table on its right
SELECT id FROM clicks c LAST JOIN buys b USING (who);
-- error: expected ORDER BY or ON
SELECT id FROM clicks c LAST JOIN buys b ON b.price;
-- error: ON must be a condition
SELECT id FROM clicks c LAST JOIN LATERAL (SELECT * FROM buys WHERE who = c.who) b ON b.ts < c.ts;
-- error: cannot be LATERAL

-- case: OpenMLDB's spellings are read in a feature query
SELECT !isnull(lag(price, 1) OVER a), if_null(lag(price, 1) OVER b, 0), FROM clicks WHERE id < 3
WINDOW a AS (ORDER BY ts ROWS 1 PRECEDING), b AS (ORDER BY ts ROWS 1 PRECEDING);
-- rows: [[false, 0], [true, 10]]
SELECT bigint('7') == int(7.5), string(id), CAST(date('2024-01-02') AS TIMESTAMP(3)) > timestamp(ts), bool('true')
FROM clicks WHERE id = 1 WINDOW w AS (ORDER BY ts);
-- rows: [[true, "1", true, true]]

-- case: an outer query reads what an empty frame gives
SELECT n, total, listed, text, bag, listed IS NULL, text IS NULL, bag IS NULL, sum(n) OVER (ORDER BY ts ROWS_RANGE 1s PRECEDING) FROM (
  SELECT ts, count(*) OVER w AS n, sum(ts) OVER w AS total, array_agg(ts) OVER w AS listed, listagg('a') OVER w AS text, collect(ts) OVER w AS bag
  FROM (VALUES (1)) AS v (ts) WINDOW w AS (ORDER BY ts ROWS_RANGE 1s PRECEDING EXCLUDE CURRENT_ROW)) WHERE n < 1;
-- rows: [[0, null, null, null, null, true, true, true, 0]]

-- case: OVER after a scalar function belongs to each aggregate in it
CACHE TABLE sales AS SELECT * FROM (VALUES (1, 10), (2, 30)) AS v (ts, price);
SELECT if_null(at(price, 1), 0) OVER w, identity(price + sum(price) / count_where(price, ts > 0)) OVER w,
  abs(-sum(price)) OVER (ORDER BY ts) FROM sales WINDOW w AS (ORDER BY ts ROWS_RANGE 1s PRECEDING);
-- rows: [[0, 20, 10], [10, 50, 40]]
SELECT abs(price) OVER (ORDER BY ts) FROM sales;
-- error: OVER

-- case: a subquery with no alias goes by the name of its table
CACHE TABLE sales AS SELECT * FROM (VALUES (1, 10), (2, 30)) AS v (ts, price);
SELECT sum(sales.price) OVER w FROM (SELECT ts, 2 * price AS price FROM sales) WINDOW w AS (ORDER BY sales.ts ROWS_RANGE 1s PRECEDING);
-- rows: [[20], [80]]
