CACHE TABLE ids AS SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e')) v(id, tag);
CREATE OR REPLACE SQL FUNCTION doubled;
DEFINE INPUT TABLE t (id BIGINT);
RETURN SELECT id * 2 AS id FROM t;
CREATE OR REPLACE SQL FUNCTION counted;
DEFINE INPUT TABLE t (id INT);
RETURN SELECT COUNT(*) AS n, MIN(id) AS least FROM t;

-- case: arguments match by name, widen, and hide their other columns
CACHE TABLE turned AS SELECT tag, id AS ID FROM ids LIMIT 1;
CALL doubled(turned);
-- rows: [{"id": 2}]
CREATE SQL FUNCTION starred;
DEFINE INPUT TABLE t (id INT);
RETURN SELECT * FROM t LIMIT 1;
CALL Starred(ids);
-- rows: [{"id": 1}]
CACHE TABLE wide AS SELECT CAST(id AS BIGINT) AS id FROM ids;
CALL counted(wide);
-- error: id.*BIGINT
CALL counted(ids, ids);
-- error: counted
CALL counted(songs);
-- error: no cache table `songs`
CALL counted('1');
-- error: counted

-- case: a callee does not see its caller's cache tables
CREATE SQL FUNCTION nosy;
RETURN SELECT * FROM ids;
-- error: in function `nosy`: no table `ids`

-- case: a broken definition stores nothing and runs none of its statements
CREATE TABLE ledger (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'filesystem');
CREATE SQL FUNCTION broken;
INSERT INTO ledger VALUES (1);
SELECT nothing FROM ledger;
-- error: no column `nothing`
INSERT INTO ledger VALUES (2);
-- error: skipped
RETURN;
-- error: skipped
SELECT COUNT(*) FROM ledger;
-- rows: [[0]]
CALL broken();
-- error: no .*`broken`

-- case: a RETURN in a branch ends only its own call
CREATE SQL FUNCTION early;
DEFINE INPUT TABLE t (id INT);
IF (SELECT COUNT(*) > 2 FROM t) THEN (RETURN SELECT 'many' AS size);
SET 'reached' = 'yes';
RETURN SELECT 'few' AS size;
CREATE SQL FUNCTION around_early;
DEFINE INPUT TABLE t (id INT);
CACHE TABLE answer AS CALL early(t);
RETURN SELECT size || '!', `get`('reached') FROM answer;
CALL around_early(ids);
-- rows: [["many!", null]]
CACHE TABLE ids AS SELECT id FROM ids LIMIT 1;
CALL around_early(ids);
-- rows: [["few!", "yes"]]

-- case: every RETURN has one shape
CREATE SQL FUNCTION uneven;
IF (SELECT TRUE) THEN (RETURN SELECT 1 AS a);
RETURN SELECT 1 AS b;
-- error: same columns
CREATE SQL FUNCTION stored_result;
RETURN songs;
-- error: no cache table `songs`

-- case: replacing a function reaches its callers, and recursion is refused
CREATE SQL FUNCTION leaf;
RETURN SELECT 1 AS n;
CREATE SQL FUNCTION trunk;
RETURN CALL leaf();
CREATE OR REPLACE SQL FUNCTION leaf;
RETURN SELECT 2 AS n;
CALL trunk();
-- rows: [[2]]
CREATE OR REPLACE SQL FUNCTION leaf;
RETURN CALL trunk();
-- error: recursion
CREATE SQL FUNCTION by_variable;
RETURN CALL GET('next')() LIKE FUNCTION 'leaf';
SET next = by_variable;
CALL by_variable();
-- error: recursion

-- case: a variable chooses the function
SET 'ranker' = '';
CALL GET_OR_DEFAULT('ranker', 'counted')(ids) LIKE FUNCTION 'counted';
-- rows: [[5, 1]]
CALL GET('ranker')(ids) LIKE ids;
-- error: ranker
SET 'ranker' = ' Counted ';
CACHE TABLE by_name AS SELECT 'x' AS least;
CALL GET('ranker')(ids) LIKE by_name;
-- rows: [{"least": "1"}]
CACHE TABLE by_position AS SELECT 0 AS total;
CALL GET('ranker')(ids) LIKE by_position;
-- rows: [{"total": 5}]
CALL GET('ranker')(ids);
-- error: needs LIKE

-- case: PARTITION BY keeps the order of its chunks
CALL counted(ids) PARTITION BY ids SIZE 2;
-- rows: [[2, 1], [2, 3], [1, 5]]
CALL counted(ids) PARTITION BY ids SIZE 0;
-- rows: [[5, 1]]
CALL truncate_table(ids, 0, 1) PARTITION BY ids SIZE 3;
-- rows: [[1, "a"], [4, "d"]]
CACHE TABLE nothing AS SELECT id FROM ids LIMIT 0;
CALL counted(nothing) PARTITION BY nothing SIZE 2;
-- rows: []
CREATE SQL FUNCTION inverse;
DEFINE INPUT TABLE t (id INT);
RETURN SELECT 1 / (id - 4) FROM t;
CALL inverse(ids) PARTITION BY ids SIZE 2;
-- error: division by zero; in inverse:return:1; in partition 2 of 3

-- case: an ASYNC call gives nothing, not even its failure
CREATE SQL FUNCTION doomed;
ASSERT SELECT FALSE;
RETURN;
CALL doomed() ASYNC;
-- rows: [["sql run success without output"]]
CACHE TABLE late AS CALL counted(ids) ASYNC;
-- error: ASYNC

-- case: IF takes one BOOLEAN, and NULL is false
IF (SELECT CAST(NULL AS BOOLEAN)) THEN (SELECT 1 AS n) ELSE (IF (SELECT TRUE) THEN (SELECT 2 AS n) ELSE (SELECT 3 AS n));
-- rows: [[2]]
IF (SELECT id > 0 FROM ids) THEN (SELECT 1);
-- error: one row, not 5
IF (SELECT 1) THEN (SELECT 1);
-- error: BOOLEAN
IF (SELECT FALSE) THEN (CACHE TABLE ids AS SELECT 9 AS id);
SELECT COUNT(tag) FROM ids;
-- rows: [[5]]
IF (SELECT FALSE) THEN (CACHE TABLE fresh AS SELECT 9 AS id);
SELECT id FROM fresh;
-- rows: []

-- case: a skipped CACHE in a function keeps the old rows
CREATE SQL FUNCTION kept;
DEFINE INPUT TABLE t (id INT, tag STRING);
IF (SELECT FALSE) THEN (CACHE TABLE t AS SELECT 9 AS id);
RETURN SELECT MAX(id) FROM t;
CALL kept(ids);
-- rows: [[5]]

-- case: TIMEIN falls back on any failure, unless it has no limit
IF TIMEIN (SELECT 60000) THEN (SELECT id FROM unreachable WHERE id = 1) ELSE (SELECT CAST(7 AS BIGINT) AS id);
-- rows: [[7]]
IF TIMEIN (SELECT 0) THEN (SELECT 1 / 0 AS id) ELSE (SELECT 7 AS id);
-- error: division by zero
IF TIMEIN (SELECT CAST(NULL AS INT)) THEN (SELECT 1 AS id) ELSE (SELECT 7 AS id);
-- error: NULL

-- case: ASSERT looks at every BOOLEAN cell
ASSERT SELECT id, id > 0 FROM ids;
ASSERT SELECT id > 0, NULLIF(id, 3) > 0 AS known FROM ids;
-- error: ^assert failed: `known` is NULL in row 3
ASSERT SELECT TRUE FROM ids WHERE FALSE;
-- error: ^assert failed:

-- case: a failed source is empty only if all its paths go through a union
CREATE SQL FUNCTION tolerant;
CACHE TABLE down AS SELECT id FROM unreachable WHERE id = 1;
CACHE TABLE sifted AS SELECT id FROM down WHERE id > 0;
RETURN SELECT id FROM sifted UNION ALL SELECT id FROM songs WHERE id = 2 ORDER BY id LIMIT 5;
CALL tolerant();
-- rows: [[2]]
CREATE SQL FUNCTION strict;
CACHE TABLE down AS SELECT id FROM unreachable WHERE id = 1;
CACHE TABLE merged AS SELECT id FROM down UNION ALL SELECT 2;
RETURN SELECT id FROM merged WHERE id NOT IN (SELECT id FROM down);
CALL strict();
-- error: unreachable.*in strict:down
CREATE SQL FUNCTION tolerant_with;
CACHE TABLE down AS SELECT id FROM unreachable WHERE id = 1;
RETURN WITH two AS (SELECT 2 AS id) SELECT id FROM down UNION ALL SELECT id FROM two;
CALL tolerant_with();
-- rows: [[2]]
CREATE SQL FUNCTION tolerant_sorted;
CACHE TABLE down AS SELECT id FROM unreachable WHERE id = 1;
RETURN SELECT id FROM down UNION SELECT 2 ORDER BY -id;
CALL tolerant_sorted();
-- rows: [[2]]

-- case: a failed join on another column than the key has no matches
SELECT u.id FROM ids LEFT JOIN unreachable u ON u.genre = ids.tag LIMIT 1;
-- rows: [[null]]
SELECT u.id FROM ids LEFT JOIN unreachable u ON u.id = ids.id;
-- error: unreachable

-- case: a statement's time can be limited by a variable
SET NODE_EXEC_TIMEOUT = 20;
CALL sleep('600000');
-- error: timed out after 20 ms
