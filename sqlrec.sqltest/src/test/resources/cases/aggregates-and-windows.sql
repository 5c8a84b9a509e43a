CACHE TABLE staff AS SELECT * FROM (VALUES (1, 'Ann', 10, 100), (2, 'Bo', 10, 200), (3, 'Cy', 20, 200),
  (4, 'Di', 20, NULL), (5, 'Ed', NULL, 50)) AS v(id, name, team, pay);
CACHE TABLE teams AS SELECT * FROM (VALUES (10, 'red', 150), (20, 'blue', 300), (30, 'grey', NULL)) AS v(team, label, cap);

-- case: aggregates skip NULLs
SELECT COUNT(*), COUNT(pay), COUNT(DISTINCT pay), SUM(pay), SUM(DISTINCT pay), AVG(pay), MIN(name), MAX(pay) FROM staff;
-- rows: [[5, 4, 3, 550, 350, 137.5, "Ann", 200]]
SELECT COUNT(*), SUM(pay), AVG(pay), LISTAGG(name), ARRAY_AGG(id), SUM(1), MAX(1) IS NULL FROM staff WHERE FALSE;
-- rows: [[0, null, null, null, null, null, true]]
SELECT COUNT(NULL), MAX(NULL), COUNT(DISTINCT team, pay) FROM staff;
-- rows: [[0, null, 3]]
SELECT 1 FROM staff WHERE FALSE GROUP BY team;
-- rows: []
SELECT 1 FROM staff HAVING COUNT(*) > 1;
-- rows: [[1]]
SELECT SUM(pay) FILTER (WHERE team = 10), COUNT(*) FILTER (WHERE pay > 60), AVG(id) FILTER (WHERE FALSE) FROM staff;
-- rows: [[300, 3, null]]
SELECT AVG(x), SUM(x), AVG(DISTINCT x) FROM (VALUES (2147483647), (2147483646), (2147483646)) v(x);
-- rows: [[2147483646.33, 6442450939, 2147483646.5]]
SELECT AVG(x), SUM(x) FROM (VALUES (0.1), (0.1), (0.2)) v(x);
-- rows: [[0.133333, 0.4]]
SELECT SUM(x) FROM (VALUES (9223372036854775807), (1)) v(x);
-- error: overflow
SELECT AVG(x) > 9e18 FROM (VALUES (9223372036854775807), (9223372036854775807)) v(x);
-- rows: [[true]]

-- case: statistical aggregates keep their fractions
SELECT VAR_POP(id), VAR_SAMP(id), STDDEV_POP(id), STDDEV_SAMP(id), STDDEV(id), VARIANCE(id) FROM staff WHERE id < 3;
-- rows: [[0.25, 0.5, 0.5, 0.707107, 0.707107, 0.5]]
SELECT STDDEV_SAMP(id), VAR_POP(id) FROM staff WHERE id = 1 GROUP BY id;
-- rows: [[null, 0]]
SELECT VAR_SAMP(1) IS NULL FROM staff WHERE id = 1 GROUP BY id;
-- rows: [[true]]
SELECT COVAR_POP(id, team), COVAR_SAMP(id, team), REGR_COUNT(id, team) FROM staff;
-- rows: [[5, 6.666667, 4]]
SELECT VAR_POP(x) FROM (VALUES (1000000001), (1000000002)) v(x);
-- rows: [[0.25]]

-- case: other aggregates
SELECT LISTAGG(name), LISTAGG(DISTINCT CAST(pay AS STRING)), LISTAGG(name, '') WITHIN GROUP (ORDER BY id DESC) FROM staff;
-- rows: [["Ann,Bo,Cy,Di,Ed", "100,200,50", "EdDiCyBoAnn"]]
SELECT ARRAY_AGG(pay ORDER BY id DESC), ARRAY_AGG(DISTINCT team) FROM staff WHERE id < 4;
-- rows: [[[200, 200, 100], [10, 20]]]
SELECT BOOL_AND(pay > 60), BOOL_OR(pay > 60), EVERY(id > 0), BIT_OR(id), BIT_AND(id), BIT_XOR(id) FROM staff;
-- rows: [[false, true, true, 7, 0, 1]]
SELECT MAX_BY(name, id), MIN_BY(name, pay), ARG_MAX(id, -id), MODE(pay), APPROX_COUNT_DISTINCT(team) FROM staff;
-- rows: [["Ed", "Ed", 1, 200, 2]]
SELECT MAX_BY(name, pay), AVG(id), SUM(id * 1000000000.0), VAR_POP(id) FROM staff WHERE id < 3;
-- rows: [["Bo", 1.5, 3000000000, 0.25]]
SELECT BIT_OR(1), SUM(x) FROM (VALUES (9223372036854775807), (1)) v(x);
-- error: overflow
SELECT MAX_BY(name, pay) FROM staff WHERE id = 4;
-- rows: [[null]]
SELECT JSON_ARRAYAGG(id), JSON_OBJECTAGG(name VALUE id) FROM staff WHERE id = 1;
-- rows: [["[1]", "{\"Ann\":1}"]]
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY id), PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY id) FROM staff WHERE id < 5;
-- rows: [[2.5, 2]]

-- case: grouping by expressions, aliases and positions
SELECT id % 2 AS odd, COUNT(*) FROM staff GROUP BY odd;
-- bag: [[1, 3], [0, 2]]
SELECT id % 2 + 1, COUNT(*) AS n FROM staff GROUP BY id % 2 HAVING n > 2;
-- rows: [[2, 3]]
SELECT team, MIN(id) FROM staff GROUP BY 1 ORDER BY SUM(pay), team;
-- rows: [[null, 5], [20, 3], [10, 1]]
SELECT team / 100 AS team, COUNT(*) FROM staff GROUP BY team;
-- bag: [[0, 2], [0, 2], [null, 1]]
SELECT SUM(pay) AS pay FROM staff GROUP BY team HAVING SUM(pay) > 200;
-- rows: [[300]]
SELECT DISTINCT team, team FROM staff ORDER BY 1 DESC;
-- rows: [[null, null], [20, 20], [10, 10]]
SELECT name FROM staff GROUP BY team;
-- error: name.*not being grouped

-- case: grouping sets
SELECT team, COUNT(*), GROUPING(team) FROM staff GROUP BY ROLLUP (team);
-- bag: [[10, 2, 0], [20, 2, 0], [null, 1, 0], [null, 5, 1]]
SELECT team, pay, GROUPING(team, pay) FROM staff WHERE id = 1 GROUP BY CUBE (team, pay);
-- bag: [[10, 100, 0], [10, null, 1], [null, 100, 2], [null, null, 3]]
SELECT team, COUNT(*) FROM staff WHERE FALSE GROUP BY GROUPING SETS ((team), ());
-- rows: [[null, 0]]
SELECT team, GROUP_ID() FROM staff WHERE id = 1 GROUP BY GROUPING SETS ((team), (team));
-- bag: [[10, 0], [10, 1]]
SELECT * FROM (SELECT id, SUM(id) AS s FROM staff GROUP BY ROLLUP (id)) WHERE id IS NULL;
-- rows: [[null, 15]]
SELECT COALESCE(x, 'all'), COUNT(*) FROM (VALUES ('a')) v(x) GROUP BY ROLLUP (x);
-- bag: [["a", 1], ["all", 1]]

-- case: ranking
SELECT ROW_NUMBER() OVER w, RANK() OVER w, DENSE_RANK() OVER w, NTILE(2) OVER w, PERCENT_RANK() OVER w, CUME_DIST() OVER w
FROM staff WINDOW w AS (ORDER BY pay);
-- rows: [[2, 2, 2, 1, 0.25, 0.4], [3, 3, 3, 1, 0.5, 0.8], [4, 3, 3, 2, 0.5, 0.8], [5, 5, 4, 2, 1, 1], [1, 1, 1, 1, 0, 0.2]]
SELECT ROW_NUMBER() OVER (), ROW_NUMBER() OVER (PARTITION BY team) FROM staff;
-- rows: [[1, 1], [2, 2], [3, 1], [4, 2], [5, 1]]
SELECT team, RANK() OVER (ORDER BY SUM(pay) DESC), SUM(SUM(pay)) OVER () FROM staff GROUP BY team;
-- bag: [[10, 1, 550], [20, 2, 550], [null, 3, 550]]
SELECT id FROM staff ORDER BY ROW_NUMBER() OVER (PARTITION BY team ORDER BY id), id;
-- rows: [[1], [3], [5], [2], [4]]
SELECT * FROM (SELECT id, COUNT(*) OVER () AS n FROM staff) WHERE id = 2;
-- rows: [[2, 5]]
SELECT COUNT(*) OVER () FROM staff LIMIT 1;
-- rows: [[5]]

-- case: values of other rows
SELECT LAG(pay) OVER w, LEAD(pay, 2, -1) OVER w, FIRST_VALUE(pay) OVER w, LAST_VALUE(pay) OVER w, NTH_VALUE(pay, 2) OVER w
FROM staff WHERE id > 2 WINDOW w AS (ORDER BY id);
-- rows: [[null, 50, 200, 200, null], [200, -1, 200, null, null], [null, -1, 200, 50, null]]
SELECT LAST_VALUE(pay) IGNORE NULLS OVER w
FROM staff WHERE id > 2 WINDOW w AS (ORDER BY id);
-- rows: [[200], [200], [50]]
SELECT LAG(pay) IGNORE NULLS OVER (ORDER BY id) FROM staff;
-- error: FIRST_VALUE and LAST_VALUE only
SELECT LAG(x) OVER (ORDER BY x) IS NULL, LAG(x, 1, 0.5) OVER (ORDER BY x) FROM (VALUES (1), (2)) v(x);
-- rows: [[true, 0.5], [false, 1]]
SELECT LAG(x, 1, 'nothing') OVER (ORDER BY x) FROM (VALUES ('a'), ('b')) v(x);
-- rows: [["nothing"], ["a"]]

-- case: frames
SELECT SUM(pay) OVER (ORDER BY pay), SUM(pay) OVER (ORDER BY pay ROWS UNBOUNDED PRECEDING) FROM staff;
-- rows: [[150, 150], [550, 350], [550, 550], [550, 550], [50, 50]]
SELECT SUM(pay) OVER w, COUNT(*) OVER w, AVG(id) OVER w FROM staff WINDOW w AS (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING);
-- rows: [[400, 2, 2.5], [200, 2, 3.5], [50, 2, 4.5], [50, 1, 5], [null, 0, null]]
SELECT COUNT(*) OVER (ORDER BY pay DESC RANGE BETWEEN 100 PRECEDING AND CURRENT ROW) FROM staff;
-- rows: [[3], [2], [2], [1], [2]]
SELECT SUM(x) OVER w, MAX(x) OVER w IS NULL FROM (VALUES (1), (2)) v(x) WINDOW w AS (ORDER BY x ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING);
-- rows: [[null, true], [1, false]]
SELECT COUNT(*) OVER (ORDER BY d RANGE INTERVAL '2' DAY PRECEDING) FROM (VALUES (DATE '2024-01-01'), (DATE '2024-01-03'), (DATE '2024-01-06')) v(d);
-- rows: [[1], [2], [1]]
SELECT COUNT(DISTINCT pay) OVER (), SUM(DISTINCT pay) OVER (), AVG(DISTINCT pay) OVER (), SUM(pay) FILTER (WHERE id > 2) OVER () FROM staff LIMIT 1;
-- rows: [[3, 350, 116.66667, 250]]
SELECT VAR_POP(id) OVER w, STDDEV_SAMP(id) OVER w, LISTAGG(name) OVER w, ARRAY_AGG(id) OVER w FROM staff WHERE id < 3 WINDOW w AS (ORDER BY id);
-- rows: [[0, null, "Ann", [1]], [0.25, 0.707107, "Ann,Bo", [1, 2]]]
SELECT VAR_POP(x) OVER (), AVG(x) OVER () FROM (VALUES (1000000001), (1000000002)) v(x) LIMIT 1;
-- rows: [[0.25, 1000000001.5]]
SELECT SUM(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW) FROM staff;
-- error: EXCLUDE is not supported

-- case: QUALIFY
SELECT name FROM staff QUALIFY ROW_NUMBER() OVER (PARTITION BY team ORDER BY id DESC) = 1;
-- rows: [["Bo"], ["Di"], ["Ed"]]
SELECT name, RANK() OVER (ORDER BY pay DESC NULLS LAST) AS r FROM staff QUALIFY r = 1 ORDER BY name DESC;
-- rows: [["Cy", 1], ["Bo", 1]]
SELECT DISTINCT team FROM staff QUALIFY COUNT(*) OVER (PARTITION BY team) > 1;
-- bag: [[10], [20]]
SELECT team FROM staff GROUP BY team QUALIFY RANK() OVER (ORDER BY SUM(pay) DESC) = 1;
-- rows: [[10]]
SELECT name FROM staff QUALIFY ROW_NUMBER() OVER (PARTITION BY team ORDER BY id) = 1 AND pay > 60 ORDER BY id DESC LIMIT 1;
-- rows: [["Cy"]]
SELECT id + 1 AS nxt FROM staff QUALIFY ROW_NUMBER() OVER (ORDER BY pay) = 1;
-- rows: [[6]]

-- case: the first and last value of a group
SELECT team, FIRST_VALUE(name), LAST_VALUE(pay), FIRST_VALUE(team) OVER (ORDER BY team) FROM staff GROUP BY team;
-- bag: [[10, "Ann", 200, 10], [20, "Cy", 200, 10], [null, "Ed", 50, 10]]

-- case: percentiles and correlation
SELECT PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY pay), PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY pay DESC), PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY pay) FROM staff;
-- rows: [[87.5, 200, 50]]
SELECT PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY id) IS NULL, MODE(id) IS NULL, MAX_BY(id, id) IS NULL, CORR(id, id) FROM staff WHERE FALSE;
-- rows: [[true, true, true, null]]
SELECT CORR(id, -2 * id), CORR(id, 1), COVAR_POP(id + 1000000000, id + 1000000000) FROM staff;
-- rows: [[-1.0, null, 2.0]]
SELECT MAX_BY(name, pay) OVER (ORDER BY id), BOOL_OR(id = 2) OVER (ORDER BY id) FROM staff WHERE id < 4;
-- rows: [["Ann", false], ["Bo", true], ["Bo", true]]

-- case: JSON aggregates nest what JSON functions made
SELECT JSON_ARRAYAGG(JSON_OBJECT('id' VALUE id)), JSON_OBJECTAGG(name VALUE JSON_ARRAY(pay)), JSON_ARRAYAGG(name) FROM staff WHERE id < 3;
-- rows: [["[{\"id\":1},{\"id\":2}]", "{\"Ann\":[100],\"Bo\":[200]}", "[\"Ann\",\"Bo\"]"]]
SELECT JSON_ARRAYAGG(pay), JSON_ARRAYAGG(pay NULL ON NULL), JSON_OBJECTAGG(name VALUE pay) FROM staff WHERE id > 3;
-- rows: [["[50]", "[null,50]", "{\"Di\":null,\"Ed\":50}"]]
SELECT JSON_ARRAYAGG(id ORDER BY id DESC) FROM staff;
-- rows: [["[5,4,3,2,1]"]]

-- case: COUNT skips the NULLs that a window makes of a constant
SELECT COUNT(n), COUNT(v), COUNT(l) FROM (SELECT NTH_VALUE(1, 2) OVER w AS n, VAR_SAMP(1) OVER w AS v, LAG(1) OVER w AS l
FROM staff WINDOW w AS (ORDER BY id));
-- rows: [[4, 4, 4]]

-- case: windows of time as table functions
CACHE TABLE clicks AS SELECT TIMESTAMP '1970-01-01 01:30:00' AS ts;
SELECT window_start, window_end FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '1' HOUR));
-- rows: [[3600000, 7200000]]
SELECT window_start FROM TABLE(HOP(TABLE clicks, DESCRIPTOR(ts), INTERVAL '1' HOUR, INTERVAL '2' HOUR));
-- bag: [[0], [3600000]]

-- case: an aggregate in ORDER BY reads the column whose name its result has taken
SELECT k, SUM(n) AS n FROM (VALUES ('a', 1), ('b', 5), ('a', 2)) AS t (k, n) GROUP BY k ORDER BY SUM(n) DESC;
-- rows: [["b", 5], ["a", 3]]

-- case: LAG gives its values the type that its default widens them to
SELECT LAG(d, 1, 'none') OVER (ORDER BY d) FROM (VALUES (DATE '2024-01-01'), (DATE '2024-01-02')) AS t (d);
-- rows: [["none"], ["2024-01-01"]]
