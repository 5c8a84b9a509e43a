CACHE TABLE staff AS SELECT * FROM (VALUES (1, 'Ann', 10, 100), (2, 'Bo', 10, 200), (3, 'Cy', 20, 200),
  (4, 'Di', 20, NULL), (5, 'Ed', NULL, 50)) AS v(id, name, team, pay);
CACHE TABLE teams AS SELECT * FROM (VALUES (10, 'red', 150), (20, 'blue', 300), (30, 'grey', NULL)) AS v(team, label, cap);

-- case: every kind of join
SELECT id, label FROM staff s JOIN teams t ON s.team = t.team AND pay < cap;
-- bag: [[1, "red"], [3, "blue"]]
SELECT id, label FROM staff s LEFT JOIN teams t ON s.team = t.team AND id > 3;
-- bag: [[1, null], [2, null], [3, null], [4, "blue"], [5, null]]
SELECT id, label FROM staff s RIGHT JOIN teams t ON s.team = t.team AND cap > 200;
-- bag: [[null, "red"], [3, "blue"], [4, "blue"], [null, "grey"]]
SELECT team, id FROM staff FULL JOIN teams USING (team) WHERE id IS NULL OR id > 3;
-- bag: [[20, 4], [null, 5], [30, null]]
SELECT * FROM staff FULL JOIN teams USING (team) JOIN (VALUES 30) AS wanted (team) USING (team);
-- error: FULL JOIN cannot share `team` with another join.*subquery
SELECT * FROM staff NATURAL JOIN teams NATURAL RIGHT JOIN (VALUES 30) AS wanted (team);
-- error: cannot share `team`
SELECT team, id FROM (SELECT * FROM staff FULL JOIN teams USING (team)) JOIN (VALUES 30) AS wanted (team) USING (team);
-- rows: [[30, null]]
SELECT COUNT(*) FROM (VALUES 30) AS wanted (team) LEFT JOIN staff USING (team) JOIN teams USING (team);
-- rows: [[1]]
SELECT COUNT(*) FROM staff CROSS JOIN teams;
-- rows: [[15]]
SELECT COUNT(*) FROM staff FULL JOIN teams ON FALSE;
-- rows: [[8]]
SELECT COUNT(*) FROM staff LEFT JOIN teams ON NULL;
-- rows: [[5]]
SELECT a.id, b.id FROM staff a JOIN staff b ON a.pay IS NOT DISTINCT FROM b.team WHERE a.id <> b.id;
-- rows: [{"id": 4, "id0": 5}]
SELECT id, label FROM staff s JOIN teams t ON pay = cap - 50 OR id * 10 = t.team + 20;
-- bag: [[1, "red"], [3, "red"], [4, "blue"], [5, "grey"]]

-- case: a scalar subquery gives a value, NULL or an error
SELECT (SELECT MAX(pay) FROM staff), (SELECT id FROM staff WHERE id > 9), (SELECT 1 FROM staff WHERE FALSE) IS NULL;
-- rows: [[200, null, true]]
SELECT (SELECT id FROM staff);
-- error: more than one row
SELECT (SELECT id FROM staff WHERE id > 9) IS NULL, COALESCE((SELECT 1 FROM staff WHERE FALSE), 7);
-- rows: [[true, 7]]
SELECT label, (SELECT COUNT(*) FROM staff s WHERE s.team = t.team) FROM teams t;
-- rows: [["red", 2], ["blue", 2], ["grey", 0]]
SELECT (SELECT name FROM staff s WHERE s.team = t.team ORDER BY id DESC LIMIT 1) FROM teams t;
-- rows: [["Bo"], ["Di"], [null]]
SELECT (SELECT title FROM songs WHERE songs.id = s.id + 1) FROM staff s WHERE id < 4;
-- rows: [["Bruma"], ["Cielo"], [null]]

-- case: IN and EXISTS follow three-valued logic
SELECT team IN (SELECT team FROM staff), team NOT IN (SELECT team FROM staff) FROM teams;
-- rows: [[true, false], [true, false], [null, null]]
SELECT id FROM staff WHERE team NOT IN (SELECT team FROM teams WHERE FALSE) AND id > 4;
-- rows: [[5]]
SELECT label FROM teams t WHERE NOT EXISTS (SELECT 1 FROM staff s WHERE s.team = t.team);
-- rows: [["grey"]]
SELECT id FROM staff WHERE (team, pay) IN (SELECT team, cap - 50 FROM teams);
-- rows: [[1]]
SELECT id FROM staff WHERE (team, pay) NOT IN (SELECT team, cap - 50 FROM teams);
-- rows: [[2], [3]]
SELECT id FROM staff WHERE (team, pay) IN ((10, 200), (20, NULL));
-- rows: [[2]]
SELECT id FROM staff WHERE (team, pay) NOT IN ((10, 200), (20, NULL));
-- rows: [[1]]
SELECT EXISTS (SELECT COUNT(*) FROM staff WHERE FALSE), NULL IN (SELECT id FROM staff);
-- rows: [[true, null]]

-- case: SOME and ALL
SELECT pay > SOME (SELECT cap FROM teams), pay < ALL (SELECT cap FROM teams) FROM staff WHERE id < 3;
-- rows: [[null, null], [true, false]]
SELECT pay > ALL (SELECT cap FROM teams WHERE FALSE), pay = ANY (SELECT cap FROM teams WHERE FALSE) FROM staff WHERE id = 4;
-- rows: [[true, false]]
SELECT id FROM staff s WHERE pay >= ALL (SELECT pay FROM staff o WHERE o.team = s.team);
-- rows: [[2], [5]]
SELECT 10 = ALL (SELECT team FROM staff WHERE id < 3), 10 <> ALL (SELECT team FROM teams), 2 > SOME (1, 5), 2 > ALL (1, NULL);
-- rows: [[true, false, true, null]]

-- case: a subquery refers to either side of a join
SELECT id FROM staff s JOIN teams t ON s.team = t.team WHERE EXISTS (SELECT 1 FROM staff o WHERE o.pay > t.cap AND o.id <> s.id);
-- bag: [[1], [2]]
SELECT id, (SELECT COUNT(*) FROM staff o WHERE o.pay < t.cap AND o.id < s.id) FROM staff s JOIN teams t ON s.team = t.team;
-- bag: [[1, 0], [2, 1], [3, 2], [4, 3]]
SELECT id, label FROM teams t LEFT JOIN staff s ON s.pay = (SELECT MAX(pay) FROM staff o WHERE o.team = t.team) AND s.team = t.team;
-- bag: [[2, "red"], [3, "blue"], [null, "grey"]]
SELECT id FROM teams t JOIN staff s ON s.team = t.team AND EXISTS (SELECT 1 FROM staff o WHERE o.pay > s.pay);
-- bag: [[1]]
SELECT a.id, b.id FROM staff a JOIN staff b ON a.id = 1 AND EXISTS (SELECT 1 FROM teams WHERE cap = b.pay + 100);
-- bag: [[1, 2], [1, 3], [1, 5]]
SELECT a.id, b.id FROM staff a JOIN staff b ON EXISTS (SELECT 1 FROM teams WHERE cap = b.pay + 100 AND team = a.id * 10);
-- bag: [[1, 5], [2, 2], [2, 3]]
SELECT b.id FROM staff a, staff b WHERE a.id = 1 AND EXISTS (SELECT 1 FROM teams WHERE cap = b.pay + 100);
-- bag: [[2], [3], [5]]
SELECT (SELECT b.id * 10 + a.id) FROM staff a JOIN staff b ON a.id + 3 = b.id;
-- bag: [[41], [52]]
SELECT (SELECT c.id), (SELECT a.id) FROM staff a JOIN staff b ON a.id + 1 = b.id JOIN staff c ON b.id + 2 = c.id AND c.id IN (SELECT b.id * 2);
-- bag: [[4, 1]]

-- case: a subquery refers to a group
SELECT team, (SELECT label FROM teams t WHERE t.team = s.team) FROM staff s GROUP BY team;
-- bag: [[10, "red"], [20, "blue"], [null, null]]
SELECT team FROM staff s GROUP BY team HAVING SUM(pay) > (SELECT cap FROM teams t WHERE t.team = s.team);
-- rows: [[10]]
SELECT pay, team FROM staff s GROUP BY pay, team HAVING EXISTS (SELECT 1 FROM teams t WHERE t.team = s.team AND cap < s.pay);
-- rows: [[200, 10]]
SELECT SUM((SELECT cap FROM teams t WHERE t.team = s.team)) FROM staff s;
-- rows: [[900]]
SELECT team, MAX((SELECT s.id + s.pay)) FROM staff s GROUP BY team;
-- bag: [[10, 202], [20, 203], [null, 55]]
SELECT team FROM staff GROUP BY team HAVING MAX(pay) - 50 IN (SELECT cap FROM teams) AND COUNT(pay) > (SELECT 1);
-- rows: [[10]]
SELECT team FROM staff s GROUP BY team ORDER BY (SELECT -cap FROM teams t WHERE t.team = s.team);
-- rows: [[20], [10], [null]]
SELECT (SELECT b.team) FROM staff a JOIN teams b ON a.pay < b.cap GROUP BY a.team, b.team HAVING a.team = 10;
-- bag: [[10], [20]]
SELECT COUNT(*) FROM staff s GROUP BY (SELECT label FROM teams t WHERE t.team = s.team);
-- bag: [[2], [2], [1]]

-- case: a subquery sorts, and sits beside windows and DISTINCT
SELECT name FROM staff s ORDER BY (SELECT cap FROM teams t WHERE t.team = s.team) DESC, id DESC LIMIT 3;
-- rows: [["Ed"], ["Di"], ["Cy"]]
SELECT ROW_NUMBER() OVER (ORDER BY id DESC), (SELECT s.pay + 1) FROM staff s WHERE id < 3;
-- bag: [[2, 101], [1, 201]]
SELECT SUM((SELECT s.pay)) OVER (ORDER BY id) FROM staff s WHERE id < 3;
-- bag: [[100], [300]]
SELECT DISTINCT (SELECT label FROM teams t WHERE t.team = s.team) FROM staff s;
-- bag: [["red"], ["blue"], [null]]
SELECT (SELECT x.b) FROM (SELECT pay AS a, id AS b FROM staff) x WHERE a = 200;
-- rows: [[2], [3]]
SELECT (SELECT x.id) FROM (SELECT pay AS id, id AS pay FROM staff) x LIMIT 1;
-- rows: [[100]]

-- case: subqueries nest
SELECT label FROM teams t WHERE EXISTS (SELECT 1 FROM staff s WHERE s.team = t.team
  AND EXISTS (SELECT 1 FROM staff o WHERE o.pay > t.cap AND o.id > s.id));
-- rows: [["red"]]
SELECT (SELECT (SELECT (SELECT t.cap + t.team))) FROM teams t;
-- rows: [[160], [320], [null]]
SELECT (SELECT MAX(x) FROM (SELECT pay + t.team AS x FROM staff UNION ALL SELECT t.cap)) FROM teams t;
-- rows: [[210], [300], [230]]
SELECT (SELECT COUNT(*) FROM staff a JOIN staff b ON a.id = b.id AND b.team = t.team) FROM teams t;
-- rows: [[2], [2], [0]]
SELECT (SELECT SUM(pay + t.team) FROM staff) FROM teams t;
-- rows: [[590], [630], [670]]
SELECT (SELECT COUNT(*) + t.team FROM staff HAVING COUNT(*) * 4 >= t.team) FROM teams t;
-- error: t.team.*not being grouped
SELECT ARRAY(SELECT id FROM staff s WHERE s.team = t.team ORDER BY id DESC) FROM teams t;
-- rows: [[[2, 1]], [[4, 3]], [[]]]

-- case: LATERAL
SELECT label, name FROM teams t, LATERAL (SELECT name FROM staff s WHERE s.team = t.team ORDER BY id DESC LIMIT 1);
-- rows: [["red", "Bo"], ["blue", "Di"]]
SELECT label, id FROM teams t LEFT JOIN LATERAL (SELECT id FROM staff s WHERE s.team = t.team) x ON id > 3;
-- rows: [["red", null], ["blue", 4], ["grey", null]]
SELECT y FROM teams t, LATERAL (SELECT cap + 1 AS x) a, LATERAL (SELECT x + t.team AS y) b WHERE y > 200;
-- rows: [[321]]
SELECT x FROM staff a JOIN staff b ON a.id + 4 = b.id, LATERAL (SELECT b.pay * 10 + a.id AS x);
-- rows: [[501]]
SELECT x FROM teams t, LATERAL (SELECT (SELECT t.cap + s.id) AS x FROM staff s WHERE s.id * 10 = t.team);
-- rows: [[151], [302], [null]]
SELECT x FROM (SELECT cap * 2 AS c FROM teams) t, LATERAL (SELECT c + 1 AS x) WHERE EXISTS (SELECT 1 FROM staff WHERE pay < t.c - 300);
-- rows: [[601]]

-- case: WITH
WITH rich(who) AS (SELECT id FROM staff WHERE pay > 150), pairs AS (SELECT a.who, b.who AS other FROM rich a, rich b)
SELECT * FROM pairs WHERE who < other;
-- rows: [{"who": 2, "other": 3}]
WITH staff AS (SELECT id + 1 AS id FROM staff) SELECT MAX(id) FROM staff;
-- rows: [[6]]
WITH x AS (SELECT id FROM staff) SELECT id FROM x ORDER BY id DESC LIMIT 1;
-- rows: [[5]]
WITH x AS (SELECT id, (SELECT s.pay) AS p FROM staff s) SELECT (SELECT MAX(p) FROM x i WHERE i.id < o.id) FROM x o WHERE id < 4;
-- rows: [[null], [100], [200]]
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r;
-- error: WITH RECURSIVE is not supported

-- case: set operations treat NULLs as equal
SELECT pay FROM staff INTERSECT SELECT cap - 100 FROM teams;
-- bag: [[200], [50], [null]]
SELECT team FROM staff EXCEPT ALL SELECT team FROM teams;
-- bag: [[10], [20], [null]]
SELECT team FROM staff INTERSECT ALL SELECT team FROM staff WHERE id < 4;
-- bag: [[10], [10], [20]]
SELECT id FROM staff EXCEPT SELECT 2.0 EXCEPT SELECT CAST(3 AS BIGINT);
-- bag: [[1], [4], [5]]
SELECT ARRAY[1], ROW(1, 'a') INTERSECT SELECT ARRAY[1], ROW(1, 'a');
-- rows: [[[1], {"EXPR$0": 1, "EXPR$1": "a"}]]
SELECT NULL UNION SELECT NULL;
-- rows: [[null]]
SELECT NULL INTERSECT SELECT NULL;
-- rows: [[null]]
SELECT 0e0 INTERSECT SELECT -(0e0);
-- rows: [[0]]
SELECT 'a' AS x UNION ALL SELECT 'abc' ORDER BY x DESC;
-- rows: [["abc"], ["a"]]
SELECT 1 UNION SELECT 1, 2;
-- error: column count

-- case: a subquery tells the keys of a group apart
CACHE TABLE pairs AS SELECT * FROM (VALUES (1, 20), (1, 20), (3, 40)) v(c1, c2);
SELECT (SELECT p.c1), (SELECT p.c2), (SELECT p.c1 * 100 + p.c2) FROM pairs p GROUP BY c2, c1;
-- bag: [[1, 20, 120], [3, 40, 340]]
SELECT c1 FROM pairs p GROUP BY c2, c1 HAVING EXISTS (SELECT 1 FROM teams WHERE team = p.c2 AND p.c1 = 1);
-- rows: [[1]]
SELECT (SELECT (SELECT p.c2 + t.team) FROM teams t WHERE team = 10 GROUP BY team), COUNT(*) FROM pairs p GROUP BY c2;
-- bag: [[30, 2], [50, 1]]
SELECT (SELECT p.c2) FROM pairs p GROUP BY ROLLUP (c2);
-- bag: [[20], [40], [null]]
SELECT (SELECT p.c1) FROM pairs p GROUP BY c2;
-- error: c1.*group

-- case: an aggregate of outer columns alone is refused
SELECT (SELECT MAX(s.id)) FROM staff s;
-- error: only columns of the outer query

-- case: rows with a NULL field do not join
SELECT COUNT(*) FROM staff a JOIN staff b ON (a.team, a.pay) = (b.team, b.pay);
-- rows: [[3]]

-- case: a cast that shortens a key is not a lookup of that key
CREATE TABLE codes (code STRING, PRIMARY KEY (code) NOT ENFORCED) WITH ('connector' = 'filesystem');
INSERT INTO codes VALUES ('A1'), ('B'), ('Z9');
SELECT code FROM staff JOIN codes ON CAST(code AS VARCHAR(1)) = CAST(name AS VARCHAR(1));
-- bag: [["A1"], ["B"]]
SELECT code FROM codes WHERE CAST(code AS VARCHAR(1)) = 'A';
-- rows: [["A1"]]

-- case: a shared column needs no table in WHERE
SELECT id FROM staff JOIN teams USING (team) WHERE Team = 20;
-- bag: [[3], [4]]
SELECT label FROM staff NATURAL FULL JOIN teams WHERE team = 30 AND EXISTS (SELECT 1 FROM staff WHERE team = 10);
-- rows: [["grey"]]
