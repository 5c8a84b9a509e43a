CACHE TABLE asked AS SELECT * FROM (VALUES (2, 'b'), (1, 'a'), (0, 'c'), (2, 'd')) AS v (n, tag);
CREATE OR REPLACE SQL FUNCTION replay_first;
DEFINE INPUT TABLE request (n INT);
RETURN SELECT id FROM (VALUES (1), (2), (3)) AS v (id) WHERE id <= (SELECT SUM(n) FROM request) ORDER BY id DESC;

-- case: each row is a request, and its answer keeps its order
CALL replay_first(asked) REPLAY;
-- rows: [[1, 1, false, 2, "b", 2], [1, 2, false, 2, "b", 1], [2, 1, false, 1, "a", 1], [4, 1, false, 2, "d", 2], [4, 2, false, 2, "d", 1]]
CACHE TABLE nobody AS SELECT * FROM asked WHERE FALSE;
CACHE TABLE answers AS CALL replay_first(nobody) REPLAY BY n;
SELECT COUNT(id), COUNT(replay_row) FROM answers;
-- rows: [[0, 0]]
EXPLAIN CALL replay_first(asked) REPLAY;
-- text: Call replay_first, as a dry run for each request
EXPLAIN ANALYZE CALL replay_first(asked) REPLAY;
-- text: replay_first
EXPLAIN WHY id = 3 CALL replay_first(asked) REPLAY BY n;
-- text: replay_first

-- case: BY makes one request of the rows that share a key, NULL included
call replay_first(asked) replay by N;
-- rows: [[1, 1, false, 2, 3], [1, 2, false, 2, 2], [1, 3, false, 2, 1], [2, 1, false, 1, 1]]
CACHE TABLE unnamed AS SELECT * FROM (VALUES (1, NULL, 7), (1, 'a', 7), (1, NULL, 7), (1, 'a', 8)) AS v (n, tag, other);
CALL replay_first(unnamed) REPLAY BY tag, other;
-- rows: [[1, 1, false, null, 7, 2], [1, 2, false, null, 7, 1], [2, 1, false, "a", 7, 1], [3, 1, false, "a", 8, 1]]

-- case: BY also cuts the other tables that have its columns, and passes the rest whole
CREATE SQL FUNCTION replay_counts;
DEFINE INPUT TABLE request (n INT);
DEFINE INPUT TABLE own (x INT);
DEFINE INPUT TABLE common (x INT);
RETURN SELECT (SELECT SUM(x) FROM own) AS mine, (SELECT SUM(x) FROM common) AS ours;
CACHE TABLE own AS SELECT CAST(n AS BIGINT) AS n, x FROM (VALUES (1, 10), (9, 99), (2, 20), (1, 5)) AS v (n, x);
CACHE TABLE common AS SELECT x FROM own;
CALL replay_counts(asked, own, common) REPLAY BY n;
-- rows: [[1, 1, false, 2, 20, 134], [2, 1, false, 1, 15, 134], [3, 1, false, 0, null, 134]]
CACHE TABLE texts AS SELECT '1' AS n, 1 AS x;
CALL replay_counts(asked, texts, common) REPLAY BY n;
-- error: cannot match `n` of `texts`, which is VARCHAR, with the requests' INTEGER

-- case: a built-in function can be replayed, and a request's column gives way to the answer's
CALL truncate_table(asked, '1', '2') REPLAY BY n;
-- rows: [{"replay_request": 1, "replay_row": 1, "replay_degraded": false, "request_n": 2, "n": 2, "tag": "d"}]
CACHE TABLE clash AS SELECT 1 AS n, 2 AS request_n;
CALL shuffle(clash) REPLAY BY n;
-- error: two columns `request_n`

-- case: a replay stores nothing, and no request sees another's variables
CREATE TABLE replay_log (n INT, PRIMARY KEY (n) NOT ENFORCED) WITH ('connector' = 'filesystem');
INSERT INTO replay_log VALUES (7);
CREATE SQL FUNCTION replay_note;
DEFINE INPUT TABLE request (n INT);
INSERT INTO replay_log SELECT n FROM request;
UPDATE replay_log SET n = 8 WHERE n = 7;
DELETE FROM replay_log WHERE n = 7;
RETURN;
CREATE SQL FUNCTION replay_writes;
DEFINE INPUT TABLE request (n INT);
CACHE TABLE found AS SELECT `get`('mood') AS mood, `get`('log_id') AS log_id;
SET 'mood' = 'changed';
CALL replay_note(request);
CALL replay_note(request) ASYNC;
RETURN SELECT mood, log_id, (SELECT SUM(n) FROM replay_log) AS stored FROM found;
SET 'mood' = 'calm';
CACHE TABLE answers AS CALL replay_writes(asked) REPLAY;
SELECT mood, stored, COUNT(DISTINCT log_id) FROM answers GROUP BY mood, stored;
-- rows: [["calm", 7, 4]]
CALL replay_note(asked) REPLAY;
-- text: without output
SELECT n, `get`('mood') FROM replay_log;
-- rows: [[7, "calm"]]

-- case: a function can replay another that a variable names, and its own writes are stored
CREATE TABLE replay_totals (total BIGINT, PRIMARY KEY (total) NOT ENFORCED) WITH ('connector' = 'filesystem');
CREATE SQL FUNCTION replay_outer;
DEFINE INPUT TABLE requests (n INT);
CACHE TABLE answers AS CALL GET('arm')(requests) LIKE FUNCTION 'replay_first' REPLAY;
INSERT INTO replay_totals SELECT SUM(id) FROM answers;
RETURN SELECT id FROM answers;
SET 'arm' = 'replay_first';
CALL replay_outer(asked);
-- rows: [[2], [1], [1], [2], [1]]
CALL replay_outer(asked) REPLAY BY tag;
SELECT total FROM replay_totals;
-- rows: [[7]]
SET 'arm' = 'replay_outer';
CALL replay_outer(asked);
-- error: recursion is not allowed

-- case: a failure names its request, and a degraded answer is marked
CREATE SQL FUNCTION replay_divides;
DEFINE INPUT TABLE request (n INT);
RETURN SELECT 2 / n AS id FROM request;
CALL replay_divides(asked) REPLAY;
-- error: zero.*in the replay of row 3 of `asked`
CREATE SQL FUNCTION replay_degrades;
DEFINE INPUT TABLE request (n INT);
CACHE TABLE risky AS SELECT 2 / n AS id FROM request;
RETURN SELECT id FROM risky UNION ALL SELECT 9;
CACHE TABLE answers AS CALL replay_degrades(asked) REPLAY;
SELECT tag, id FROM answers WHERE replay_degraded;
-- rows: [["c", 9]]

-- case: thousands of requests are answered within the statement's limits
CACHE TABLE digits AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS v (d);
CACHE TABLE many AS SELECT a.d AS n FROM digits AS a, digits AS b, digits AS c, digits AS e WHERE e.d < 5;
CACHE TABLE answers AS CALL replay_first(many) REPLAY;
SELECT COUNT(DISTINCT replay_request), COUNT(*) FROM answers;
-- rows: [[4500, 12000]]
SET 'REQUEST_MAX_ROWS' = '6000';
CALL replay_first(many) REPLAY;
-- error: more than 6000 rows
RESET 'REQUEST_MAX_ROWS';
CREATE SQL FUNCTION replay_wide;
DEFINE INPUT TABLE request (n INT);
RETURN SELECT repeat(CAST(n AS STRING), 10000) AS page FROM request;
SET 'REQUEST_MAX_MEMORY_MB' = '8';
CALL replay_wide(many) REPLAY;
-- error: more than 8 MiB

-- case: the statement's deadline ends a replay
CREATE SQL FUNCTION replay_sleeps;
DEFINE INPUT TABLE request (n INT);
CALL sleep('600000');
RETURN request;
SET 'STATEMENT_TIMEOUT' = '50';
CALL replay_sleeps(asked) REPLAY;
-- error: timed out after 50 ms

-- case: REPLAY names its mistakes, and stays usable as a name
CALL get_variables() REPLAY;
-- error: REPLAY needs a cache table of requests
CALL replay_first(asked) REPLAY BY tags;
-- error: no column `tags` in `asked`; did you mean `tag`
CALL replay_first(asked) ASYNC REPLAY;
-- error: neither ASYNC nor PARTITION BY
CALL replay_first(asked) PARTITION BY asked SIZE 2 REPLAY;
-- error: neither ASYNC nor PARTITION BY
CALL call_sqlrec_api('http://127.0.0.1:1/api/v1/none', asked) REPLAY;
-- error: a dry run cannot call `call_sqlrec_api`
CACHE TABLE replay AS SELECT 1 AS replay;
CALL shuffle(replay) LIKE replay REPLAY BY replay;
-- rows: [[1, 1, false, 1, 1]]

-- case: the other dialects pass REPLAY on
SET 'table.sql-dialect' = 'hive';
CALL replay_first(asked) REPLAY BY tag;
SET 'table.sql-dialect' = 'mysql';
CALL replay_first(asked) REPLAY BY tag;
SET 'table.sql-dialect' = 'postgresql';
CALL replay_first(asked) REPLAY BY tag;
