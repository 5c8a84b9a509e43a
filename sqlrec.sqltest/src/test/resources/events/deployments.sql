CREATE TABLE t (id INT, k STRING, ts BIGINT, v INT);
INSERT INTO t VALUES (1, 'a', 1000, 1), (2, 'a', 3000, 2), (3, 'b', 2000, 4), (4, 'a', 2000, 8), (5, 'a', 9000, 16);
CREATE TABLE names (k STRING, name STRING, PRIMARY KEY (k) NOT ENFORCED);
INSERT INTO names VALUES ('a', 'Ann'), ('b', 'Bo');
CACHE TABLE r AS SELECT * FROM (VALUES (10, 'a', 3000, 100), (11, 'a', 3000, 200), (12, 'c', 3000, 300)) AS r (id, k, ts, v);

-- case: each request row is computed as if just inserted, and is not stored
DEPLOY d OPTIONS(SYNC=true) SELECT id, sum(v) OVER w AS s, lag(v, 1) OVER w AS previous FROM t
  WINDOW w AS (PARTITION BY k ORDER BY ts ROWS_RANGE BETWEEN 1s PRECEDING AND CURRENT ROW);
CALL d(r);
-- rows: [[10, 110, 2], [11, 210, 2], [12, 300, null]]
SELECT count(*) FROM t;
-- rows: [[5]]
SHOW DEPLOYMENTS;
-- text: ^d$
SHOW APIS;
-- rows: [["d"]]
EXPLAIN SQL FUNCTION d;
-- text: Index of t
DEPLOY d SELECT id FROM t;
-- error: deployment `d` exists already
DEPLOY IF NOT EXISTS d SELECT id FROM t;

-- case: what a deployment uses cannot be dropped
DEPLOY d SELECT count(*) OVER (PARTITION BY k ORDER BY ts ROWS 2 PRECEDING) AS n FROM t;
DROP INDEX t.index_0;
-- error: used by deployment `d`
DROP TABLE t;
-- error: `d`
DROP API d;
-- error: DROP DEPLOYMENT
DROP SQL FUNCTION d;
-- error: used by API `d`
DROP DEPLOYMENT e;
-- error: no deployment `e`
DROP DEPLOYMENT d;
SHOW APIS;
-- rows: []
DROP INDEX t.index_0;
DROP TABLE t;

-- case: it creates and widens indexes, and never makes a table keep less
CREATE TABLE e (u INT, i INT, ts TIMESTAMP, INDEX by_u (KEY=u, TS=ts, TTL=1h));
EXPLAIN DEPLOY d OPTIONS(rows_bias=5) SELECT count(*) OVER a, count(*) OVER b FROM e
  WINDOW a AS (PARTITION BY u ORDER BY ts ROWS_RANGE BETWEEN 3d PRECEDING AND CURRENT ROW),
  b AS (PARTITION BY i, u ORDER BY ts ROWS BETWEEN 10 PRECEDING AND CURRENT ROW);
-- rows: [["e", "by_u", "u", "ts", "3d", "absolute", "widen", null], ["e", "index_0", "u, i", "ts", "15", "latest", "create", null]]
SHOW DEPLOYMENTS;
-- rows: []
EXPLAIN DEPLOY d SELECT count(*) OVER (PARTITION BY u ORDER BY ts RANGE INTERVAL '5' MINUTE PRECEDING) FROM e;
-- rows: [["e", "by_u", "u", "ts", "1h", "absolute", "use", null]]
EXPLAIN DEPLOY d SELECT count(*) OVER (PARTITION BY k ORDER BY ts ROWS 2 PRECEDING) FROM t;
-- rows: [["t", "index_0", "k", "ts", null, null, "create", null]]
DEPLOY d SELECT count(*) OVER (PARTITION BY u ORDER BY ts ROWS 2 PRECEDING) FROM e;
SHOW CREATE TABLE e;
-- text: TTL=\(1h, 2\), TTL_TYPE=absandlat

-- case: a request does not see expired rows
CREATE TABLE e (id INT, k STRING, ts BIGINT, v INT, INDEX(KEY=k, TS=ts, TTL=1h));
DEPLOY d SELECT count(*) OVER (PARTITION BY k ORDER BY ts RANGE 5000 PRECEDING) FROM e;
INSERT INTO e SELECT * FROM t;
CALL d(r);
-- rows: [[1], [1], [1]]

-- case: joins by primary key, by index and in any order
DEPLOY d SELECT t.id, n.name, m.name AS again, newest.id AS newest, least.id AS least
  FROM t LAST JOIN names n ON n.k = t.k LEFT JOIN names m ON m.k = t.k
  LAST JOIN (SELECT id, k FROM t WHERE id < 5) newest ON newest.k = t.k
  LAST JOIN t AS least ORDER BY least.v DESC ON least.k = t.k;
CALL d(r);
-- rows: [[10, "Ann", "Ann", 4, 1], [11, "Ann", "Ann", 4, 1], [12, null, null, null, 12]]

-- case: a window reads joined columns of its stored rows
DEPLOY d SELECT count(n.name) OVER w FROM t LAST JOIN names n ON n.k = t.k AND t.v > 1
  WINDOW w AS (PARTITION BY t.k ORDER BY t.ts ROWS_RANGE BETWEEN 1d PRECEDING AND CURRENT ROW);
CALL d(r);
-- rows: [[3], [3], [0]]

-- case: features of the main table are joined side by side
DEPLOY d SELECT a.id, a.s, b.n FROM
  (SELECT id, sum(v) OVER (PARTITION BY k ORDER BY ts ROWS 1 PRECEDING) AS s FROM t) a LAST JOIN
  (SELECT id, count(*) OVER (ORDER BY ts) AS n FROM t) b ON a.id = b.id;
CALL d(r);
-- rows: [[10, 102, 5], [11, 202, 5], [12, 300, 5]]

-- case: a request row meets itself in a union of its own table
DEPLOY d SELECT sum(v) OVER w FROM t WINDOW w AS (UNION (SELECT k, ts, -v AS v FROM t) PARTITION BY k ORDER BY ts
  ROWS BETWEEN 2 PRECEDING AND CURRENT ROW INSTANCE_NOT_IN_WINDOW);
CALL d(r);
-- rows: [[-2], [-2], [0]]

-- case: a query that cannot be served is refused with its clause
DEPLOY d SELECT k, count(*) FROM t GROUP BY k;
-- error: cannot deploy `d`: GROUP BY
DEPLOY d SELECT k FROM t ORDER BY k;
-- error: ORDER BY works on all rows
DEPLOY d SELECT k FROM t LIMIT 1;
-- error: LIMIT works on all rows
DEPLOY d SELECT k FROM t UNION ALL SELECT k FROM t;
-- error: UNION of queries
DEPLOY d SELECT 1;
-- error: FROM must name a stored table
DEPLOY d SELECT id FROM r;
-- error: no table `r`
DEPLOY d SELECT a.id FROM t a JOIN t b ON a.k = b.k;
-- error: a JOIN in a deployment must be
DEPLOY d SELECT id FROM t WHERE k IN (SELECT k FROM names);
-- error: a subquery in an expression
DEPLOY d SELECT sum(v) OVER (PARTITION BY k ORDER BY ts ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM t;
-- error: FOLLOWING
DEPLOY d SELECT sum(v) OVER w FROM t WINDOW w AS (PARTITION BY k || GET('k') ORDER BY ts ROWS 1 PRECEDING);
-- error: the PARTITION BY of window `w`
DEPLOY d SELECT sum(v) OVER w FROM t LAST JOIN names n ON n.k = t.k WINDOW w AS (PARTITION BY n.name ORDER BY ts ROWS 1 PRECEDING);
-- error: the PARTITION BY of window `w`
DEPLOY d SELECT sum(v) OVER w FROM t WINDOW w AS (PARTITION BY k ORDER BY ts + rand_integer(5) ROWS 1 PRECEDING);
-- error: the ORDER BY of window `w`
DEPLOY d SELECT t.id FROM t LAST JOIN names n ON n.name = t.k;
-- error: LAST JOIN needs an index on `names`
DEPLOY d OPTIONS(long_windows='w') SELECT sum(s) OVER w FROM (SELECT ts, sum(v) OVER (ORDER BY ts ROWS 1 PRECEDING) AS s FROM t) WINDOW w AS (ORDER BY ts);
-- error: long_windows cannot pre-aggregate window `w`
DEPLOY d OPTIONS(long_windows='x:1d') SELECT sum(v) OVER w FROM t WINDOW w AS (ORDER BY ts);
-- error: long_windows names `x`
DEPLOY d OPTIONS(long_windows='w:soon') SELECT sum(v) OVER w FROM t WINDOW w AS (ORDER BY ts);
-- error: the option `long_windows` takes
DEPLOY d OPTIONS(long_windows='w') SELECT count_where(v, k = GET('k')) OVER w FROM t WINDOW w AS (ORDER BY ts);
-- error: long_windows cannot pre-aggregate window `w`
DEPLOY d OPTIONS(fast=true) SELECT id FROM t;
-- error: DEPLOY has no option `fast`
SHOW APIS;
-- rows: []
DESC t;
-- rows: [["id", "INTEGER"], ["k", "VARCHAR"], ["ts", "BIGINT"], ["v", "INTEGER"]]

-- case: rows with no time count in a standard window, as they do in a plain query
INSERT INTO t VALUES (6, 'b', NULL, 32);
CACHE TABLE q AS SELECT * FROM (VALUES (20, 'b', NULL, 100), (21, 'b', 2500, 200)) AS q (id, k, ts, v);
DEPLOY d SELECT sum(v) OVER (PARTITION BY k ORDER BY ts), sum(v) OVER (PARTITION BY k ORDER BY ts RANGE BETWEEN 900 PRECEDING AND 1 PRECEDING),
  sum(v) OVER (PARTITION BY k ORDER BY ts ROWS_RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
  sum(v) OVER (PARTITION BY k ORDER BY ts NULLS FIRST ROWS 2 PRECEDING) FROM t;
CALL d(q);
-- rows: [[136, 132, 100, 132], [204, 4, 204, 236]]

-- case: a LAST JOIN that may pass over the newest row needs all rows
CREATE TABLE e (k STRING, ts BIGINT, v INT, INDEX(KEY=k, TS=ts, TTL=1, TTL_TYPE=latest));
EXPLAIN DEPLOY d SELECT e.v FROM t LAST JOIN e ORDER BY e.ts ON t.k = e.k;
-- rows: [["e", "index_0", "k", "ts", "1", "latest", "use", null]]
EXPLAIN DEPLOY d SELECT e.v FROM t LAST JOIN e ORDER BY e.v ON t.k = e.k;
-- rows: [["e", "index_1", "k", null, null, null, "create", "rows of `e` no longer expire: LAST JOIN may pass over any number of rows; bound its time with BETWEEN"]]
EXPLAIN DEPLOY d SELECT f.v FROM t LAST JOIN (SELECT * FROM e WHERE v > 0) AS f ORDER BY f.ts ON t.k = f.k;
-- rows: [["e", "index_0", "k", "ts", null, null, "widen", "rows of `e` no longer expire: LAST JOIN may pass over any number of rows; bound its time with BETWEEN"]]
DEPLOY d SELECT e.v FROM t LAST JOIN e ORDER BY e.ts ON t.k = e.k AND e.ts <= t.ts;
-- text: deploy success; rows of `e` no longer expire: .*, or set ROWS_BIAS
INSERT INTO e VALUES ('a', 1000, 1), ('a', 4000, 2);
CALL d(r);
-- rows: [[1], [1], [null]]

-- case: a frame of rows that excludes the current time reaches past any number of ties
CREATE TABLE e (id INT, k STRING, ts BIGINT, v INT, INDEX(KEY=k, TS=ts, TTL=1, TTL_TYPE=latest));
DEPLOY d SELECT sum(v) OVER w FROM e WINDOW w AS (PARTITION BY k ORDER BY ts ROWS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE CURRENT_TIME);
INSERT INTO e VALUES (1, 'a', 1000, 1), (2, 'a', 3000, 2), (3, 'a', 3000, 4);
CALL d(r);
-- rows: [[101], [201], [300]]

-- case: a LAST JOIN within a span of time, or with a bias, lets its table's rows expire
CREATE TABLE e (k STRING, ts BIGINT, v INT, INDEX(KEY=k, TS=ts, TTL=1s));
CREATE TABLE m (k STRING, ts TIMESTAMP, since TIMESTAMP, INDEX(KEY=k, TS=ts, TTL=1s));
EXPLAIN DEPLOY d SELECT e.v FROM t LAST JOIN e ORDER BY e.ts ON t.k = e.k AND e.ts BETWEEN t.ts - 60000 AND t.ts AND e.v > t.v;
-- rows: [["e", "index_0", "k", "ts", "1m", "absolute", "widen", null]]
EXPLAIN DEPLOY d SELECT b.ts FROM m LAST JOIN m b ORDER BY b.ts ON m.k = b.k AND b.ts < m.ts AND m.ts - INTERVAL '30' DAY <= b.ts;
-- rows: [["m", "index_0", "k", "ts", "30d", "absolute", "widen", null]]
EXPLAIN DEPLOY d SELECT b.ts FROM m LAST JOIN m b ORDER BY b.ts ON m.k = b.k AND b.ts BETWEEN m.since - INTERVAL '1' DAY AND m.ts;
-- rows: [["m", "index_0", "k", "ts", null, null, "widen", "rows of `m` no longer expire: LAST JOIN may pass over any number of rows; bound its time with BETWEEN"]]
EXPLAIN DEPLOY d SELECT b.ts FROM m LAST JOIN m b ORDER BY b.ts ON m.k = b.k AND b.ts BETWEEN m.ts - INTERVAL '1' MONTH AND m.ts;
-- rows: [["m", "index_0", "k", "ts", null, null, "widen", "rows of `m` no longer expire: LAST JOIN may pass over any number of rows; bound its time with BETWEEN"]]
EXPLAIN DEPLOY d OPTIONS(ROWS_BIAS=3) SELECT e.v FROM t LAST JOIN e ORDER BY e.ts ON t.k = e.k AND e.ts <= t.ts;
-- rows: [["e", "index_0", "k", "ts", "(1s, 4)", "absandlat", "widen", null]]
EXPLAIN DEPLOY d OPTIONS(ROWS_BIAS=3) SELECT e.v FROM t LAST JOIN e ORDER BY e.ts ON t.k = e.k AND e.ts <= t.ts AND e.v > t.v;
-- rows: [["e", "index_0", "k", "ts", null, null, "widen", "rows of `e` no longer expire: LAST JOIN may pass over any number of rows; bound its time with BETWEEN"]]
EXPLAIN DEPLOY d SELECT sum(e.v) OVER w FROM t LAST JOIN e ORDER BY e.ts ON t.k = e.k AND e.ts BETWEEN t.ts - 60000 AND t.ts
  WINDOW w AS (PARTITION BY t.k ORDER BY t.ts ROWS_RANGE 2m PRECEDING);
-- rows: [["e", "index_0", "k", "ts", "3m", "absolute", "widen", null], ["t", "index_0", "k", "ts", null, null, "create", null]]

-- case: a computed key has an index, which follows writes and holds long windows
DEPLOY d OPTIONS(long_windows='w') SELECT sum(v) OVER w, count_where(v, v IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22)) OVER w FROM t
  WINDOW w AS (PARTITION BY upper(k) ORDER BY ts ROWS_RANGE 1d PRECEDING);
INSERT INTO t VALUES (6, 'A', 1, 32), (7, 'C', 1, 64);
DELETE FROM t WHERE id = 1;
CALL d(r);
-- rows: [[142, 2], [242, 2], [364, 0]]
DROP INDEX t.index_0;
-- error: used by deployment `d`

-- case: a stored row whose key cannot be computed stops no request but its own
DEPLOY d SELECT count(*) OVER (PARTITION BY 1000 / v > 0 ORDER BY ts) FROM t;
INSERT INTO t VALUES (6, 'a', 1, 1), (7, 'a', 1, 0), (8, 'a', 1, 1);
CALL d(r);
-- rows: [[7], [7], [7]]
CACHE TABLE q AS SELECT id, k, ts, 0 AS v FROM r;
CALL d(q);
-- error: zero

-- case: the columns of a computed key keep its rows
CREATE TABLE e (id INT, k STRING, ts BIGINT, v INT, INDEX(KEY=k, TS=ts, TTL=1, TTL_TYPE=latest));
EXPLAIN DEPLOY d SELECT sum(v) OVER (PARTITION BY upper(k) ORDER BY ts ROWS 2 PRECEDING), sum(v) OVER (PARTITION BY k ORDER BY ts ROWS 1 PRECEDING) FROM e;
-- rows: [["e", "index_0", "k", "ts", "2", "latest", "widen", "in memory by UPPER(k), ts"]]
EXPLAIN DEPLOY d SELECT sum(v) OVER (PARTITION BY k, ts / 1000 ORDER BY ts ROWS 2 PRECEDING) FROM e;
-- rows: [["e", "index_0", "k", "ts", null, null, "widen", "rows of `e` no longer expire: a window counts rows by a key that is made from the time or a nested column; in memory by k, ts / 1000, ts"]]
EXPLAIN DEPLOY d SELECT sum(v) OVER (PARTITION BY k ORDER BY id ROWS 2 PRECEDING) FROM e;
-- rows: [["e", "index_1", "k", null, null, null, "create", "rows of `e` no longer expire: the time of a window is no TIMESTAMP or BIGINT column; in memory by k, id"]]
DEPLOY d SELECT sum(v) OVER (PARTITION BY upper(k) ORDER BY ts ROWS 2 PRECEDING) FROM e;
INSERT INTO e VALUES (1, 'a', 1000, 1), (2, 'a', 2000, 2), (3, 'A', 5000, 4), (4, 'A', 6000, 8);
CALL d(r);
-- rows: [[103], [203], [300]]

-- case: a window reads the values of another, and their reaches add up
DEPLOY d SELECT avg(ts - previous) OVER w FROM (SELECT k, ts, lag(ts) OVER (PARTITION BY k ORDER BY ts) AS previous FROM t)
  WINDOW w AS (PARTITION BY k ORDER BY ts ROWS_RANGE 1s PRECEDING);
CALL d(r);
-- rows: [[666.6666666666666], [666.6666666666666], [null]]
CREATE TABLE e (k STRING, ts BIGINT, v INT, INDEX(KEY=k, TS=ts, TTL=1s));
EXPLAIN DEPLOY f SELECT max(n) OVER (PARTITION BY k ORDER BY ts ROWS_RANGE 1d PRECEDING)
  FROM (SELECT k, ts, count(*) OVER (PARTITION BY k ORDER BY ts ROWS_RANGE 1h PRECEDING) AS n FROM e);
-- rows: [["e", "index_0", "k", "ts", "25h", "absolute", "widen", null]]
EXPLAIN DEPLOY f SELECT max(n) OVER (PARTITION BY k ORDER BY ts ROWS 10 PRECEDING)
  FROM (SELECT k, ts, lag(v, 2) OVER (PARTITION BY k ORDER BY ts) AS n FROM e);
-- rows: [["e", "index_0", "k", "ts", "(1s, 12)", "absandlat", "widen", null]]
EXPLAIN DEPLOY f SELECT max(n) OVER (PARTITION BY k ORDER BY ts ROWS_RANGE 1d PRECEDING)
  FROM (SELECT k, ts, lag(v, 2) OVER (PARTITION BY k ORDER BY ts) AS n FROM e);
-- rows: [["e", "index_0", "k", "ts", null, null, "widen", "rows of `e` no longer expire: a window looks back from each row that a window reads"]]

-- case: a window reads the columns of a join by primary key
DEPLOY d SELECT count(n.name) OVER w FROM t LEFT JOIN names n ON n.k = t.k WINDOW w AS (ORDER BY t.ts ROWS 3 PRECEDING);
DEPLOY f SELECT sum(v) OVER w FROM t JOIN names n ON n.k = t.k WINDOW w AS (ORDER BY t.ts ROWS 2 PRECEDING);
INSERT INTO t VALUES (6, 'z', 2500, 32);
CALL d(r);
-- rows: [[3], [3], [2]]
CALL f(r);
-- rows: [[110], [210]]

-- case: a dialect's function may be a key, and shares no index with another's of that name
INSERT INTO t VALUES (6, 'é', 2500, 32);
SET 'table.sql-dialect' = 'hive';
DEPLOY letters OPTIONS(SYNC=true) SELECT sum(v) OVER w AS s FROM t
  WINDOW w AS (PARTITION BY length(k) ORDER BY ts ROWS_RANGE BETWEEN 1s PRECEDING AND CURRENT ROW);
SET 'table.sql-dialect' = 'mysql';
DEPLOY bytes OPTIONS(SYNC=true) SELECT sum(v) OVER w AS s FROM t
  WINDOW w AS (PARTITION BY length(k) ORDER BY ts ROWS_RANGE BETWEEN 1s PRECEDING AND CURRENT ROW);
CALL letters(r);
-- rows: [[146], [246], [346]]
CALL bytes(r);
-- rows: [[114], [214], [314]]
