CACHE TABLE staff AS SELECT 1 AS id, 'Ann' AS name;

-- case: a wrong name gets its position and the nearest right one
SELECT id,
  nme FROM staff;
-- error: ^line 2, column 3: no column `nme` in `staff`; did you mean `name`\?$
SELECT s.titel FROM songs s JOIN staff ON staff.id = s.id;
-- error: no column `titel` in `s`; did you mean `title`
SELECT nme FROM (SELECT id AS nam FROM staff);
-- error: no column `nme`; did you mean `nam`
SELECT (SELECT nme FROM songs) FROM staff;
-- error: did you mean `name`
SELECT * FROM song;
-- error: column 15: no table `song`; did you mean `songs`
SELECT * FROM `default`.song;
-- error: no table `song` in database `default`; did you mean `songs`
SELECT * FROM defaul.songs;
-- error: no database `defaul`; did you mean `default`
WITH recent AS (SELECT 1) SELECT * FROM recnt;
-- error: did you mean `recent`
SELECT stuff.id FROM staff;
-- error: no table `stuff` in FROM; did you mean `staff`
SELECT lenght(name) FROM staff;
-- error: no function `lenght`; did you mean `length`
SELECT shuffle(name) FROM staff;
-- error: use it with CALL
CALL shufle(staff);
-- error: did you mean `shuffle`
INSERT INTO songs (id, titel) VALUES (9, 'x');
-- error: did you mean `title`

-- case: a wrong type is named in SQL's words
SELECT CAST(ARRAY['a'] AS INT);
-- error: cannot cast VARCHAR ARRAY to INTEGER$
SELECT IFNULL(id, name) FROM staff;
-- error: IFNULL
SELECT (SELECT id, name FROM staff);
-- error: must give one column
SELECT ROW(1, 'a') + 1;
-- error: ROW
EXPLAIN INSERT INTO songs (id, plays) VALUES (9, ARRAY[1]);
-- error: `plays` has type INTEGER, and cannot take ARRAY<INTEGER>
EXPLAIN UPDATE songs SET plays = MAP['a', 1];
-- error: `plays` has type INTEGER

-- case: syntax that we do not run is refused by name
SELECT 1 FROM staff a ASOF JOIN staff b MATCH_CONDITION a.id > b.id ON a.name = b.name;
-- error: ASOF JOIN is not supported
SELECT 1 FROM staff JOIN songs FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP ON songs.id = staff.id;
-- error: a plain JOIN looks rows up
SELECT 1 FROM staff, LATERAL TABLE(split(name, 'n'));
-- error: use UNNEST
SELECT name RLIKE 'A' FROM staff;
-- error: use regexp
SELECT MULTISET[1];
-- error: use ARRAY
SELECT FUSION(ARRAY[id]) FROM staff;
-- error: FUSION
SELECT 1 FROM staff TABLESAMPLE BERNOULLI(50);
-- error: use WHERE RAND
SELECT COUNT(*) FROM (SELECT CURRENT_TIMESTAMP AS t) GROUP BY TUMBLE(t, INTERVAL '1' HOUR);
-- error: group by FLOOR
SELECT 1 << 40;
-- error: not supported

-- case: what Calcite would read and then pass over is refused
SELECT id FROM staff LIMIT 1.5;
-- error: column 28: LIMIT or OFFSET of a fraction is not supported
SELECT (SELECT id FROM staff OFFSET 0.5 ROWS FETCH FIRST 1 ROW ONLY);
-- error: LIMIT or OFFSET of a fraction is not supported
SELECT CAST(DATE '2024-01-31' AS STRING FORMAT 'YYYY');
-- error: CAST with FORMAT is not supported

-- case: a statement that only starts like one of Flink's is named
BEGIN;
-- error: BEGIN is not supported; there are no transactions
EXECUTE plan_one (1);
-- error: EXECUTE is not supported
TRUNCATE albums;
-- error: TRUNCATE is not supported; use DELETE
