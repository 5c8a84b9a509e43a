-- case: integer overflow is an error
SELECT 2147483647 + 1;
-- error: overflow
SELECT -x FROM (VALUES (-2147483647 - 1)) v(x);
-- error: overflow
SELECT ABS(-9223372036854775807 - 1);
-- error: overflow
SELECT 4294967296 * 4294967296;
-- error: overflow
SELECT CAST(100 AS TINYINT) + CAST(100 AS TINYINT);
-- error: overflow
SELECT 1 / 0;
-- error: division by zero
SELECT CASE WHEN x = 0 THEN NULL ELSE 1 / x END, -7 / 2, MOD(-7, 2), 5.5 % 2 FROM (VALUES (0)) v(x);
-- rows: [[null, -3, -1, 1.5]]
SELECT 10 / x FROM (SELECT x FROM (VALUES (0), (5)) v(x) WHERE x <> 0) WHERE 10 / x > 1;
-- rows: [[2]]

-- case: a cast that does not fit is an error
SELECT CAST(300 AS TINYINT);
-- error: 300
SELECT CAST(3000000000 AS INT);
-- error: 3000000000
SELECT CAST(1e30 AS BIGINT);
-- error: BIGINT
SELECT CAST(123.45 AS DECIMAL(3, 1));
-- error: DECIMAL
SELECT CAST('x' AS INT);
-- error: 'x'
SELECT CAST('2023-02-30' AS DATE);
-- error: 2023-02-30
SELECT CAST(1e300 AS FLOAT);
-- error: FLOAT
SELECT CAST(x AS FLOAT) FROM (VALUES (1e300), (1e0)) v(x);
-- error: FLOAT
SELECT TRY_CAST(300 AS TINYINT), TRY_CAST('x' AS DOUBLE), TRY_CAST('12' AS INT), TRY_CAST('x' AS DATE) IS NULL;
-- rows: [[null, null, 12, true]]

-- case: a cast gives the same for a literal as for a column
SELECT CAST(2.7 AS INT), CAST(-2.7e0 AS INT), CAST(1.25 AS DECIMAL(2, 1)), CAST(' 7 ' AS INT), CAST('TRUE' AS BOOLEAN), CAST('abc' AS VARCHAR(2)), CAST('a' AS CHAR(3));
-- rows: [[2, -2, 1.3, 7, true, "ab", "a"]]
SELECT CAST(a AS INT), CAST(b AS INT), CAST(c AS DECIMAL(2, 1)), CAST(d AS INT), CAST(e AS BOOLEAN), CAST(f AS VARCHAR(2)), CAST(g AS CHAR(3))
FROM (SELECT 2.7 a, -2.7e0 b, 1.25 c, ' 7 ' d, 'TRUE' e, 'abc' f, 'a' g);
-- rows: [[2, -2, 1.3, 7, true, "ab", "a"]]
SELECT CAST(1.50 AS STRING), CAST(1.5e0 AS STRING), CAST(TRUE AS STRING), CAST(0.5 AS STRING), CAST(TIMESTAMP '2024-01-02 03:04:05.678' AS STRING);
-- rows: [["1.50", "1.5", "TRUE", "0.5", "2024-01-02 03:04:05.678"]]
SELECT CAST(a AS STRING), CAST(b AS STRING), CAST(c AS STRING), CAST(d AS STRING), CAST(e AS STRING)
FROM (SELECT 1.50 a, 1.5e0 b, TRUE c, 0.5 d, TIMESTAMP '2024-01-02 03:04:05.678' e);
-- rows: [["1.50", "1.5", "TRUE", "0.5", "2024-01-02 03:04:05.678"]]
SELECT CAST(ARRAY[1, 2] AS ARRAY<STRING>), CAST(ARRAY['1'] AS ARRAY<INT>), CAST(NULL AS ARRAY<INT>), CAST(TRUE AS INT);
-- rows: [[["1", "2"], [1], null, 1]]

-- case: decimals are exact
SELECT 0.1 + 0.2 = 0.3, 1.10 * 3, 1.0 / 3, 7 / 2.0, ROUND(2.5), ROUND(9.99, 1), ROUND(1234, -2), CEIL(9.5), FLOOR(-9.5), SIGN(-0.5);
-- rows: [[true, 3.3, 0.333333, 3.5, 3, 10, 1200, 10, -10, -1]]
SELECT 99999999999999999999 + 1, CAST(9007199254740993 AS DECIMAL(20, 0)) - 1, 9007199254740993 = 9007199254740992;
-- rows: [[100000000000000000000, 9007199254740992, false]]
SELECT x FROM (VALUES (1), (2.50), (1e1)) v(x);
-- rows: [[1], [2.5], [10]]
SELECT COUNT(DISTINCT x) FROM (VALUES (1.0), (1.00), (1)) v(x);
-- rows: [[1]]
SELECT x = 1.5, x < 1.5, x IN (1.5, 2.5), x BETWEEN 0.5 AND 1.4, COALESCE(NULL, x, 0.5), GREATEST(x, 1.5), NULLIF(x, 1.4) FROM (VALUES (1)) v(x);
-- rows: [[false, true, false, true, 1, 1.5, 1]]
SELECT CAST(0.1 AS FLOAT) = 0.1, POWER(2, 10), SQRT(2.25), 2 * 0.5e0;
-- rows: [[true, 1024, 1.5, 1]]

-- case: text and numbers compare as numbers
SELECT '10' > 9, 1 = '1', '2' + 1, 'a' || 1, 1 IN ('1', '2');
-- rows: [[true, true, 3, "a1", true]]
SELECT x > 1, x BETWEEN 1 AND 2, x + 1.0, x * 2e0 FROM (VALUES ('1.5')) v(x);
-- rows: [[true, true, 2.5, 3]]
SELECT x + 1 FROM (VALUES ('1.5')) v(x);
-- error: '1.5' to INTEGER
SELECT x > 1.2, x = 1.5, x < 100000 FROM (VALUES ('1.54')) v(x);
-- rows: [[true, false, true]]
SELECT x = 1 FROM (VALUES ('12345678901')) v(x);
-- rows: [[false]]

-- case: NULL literals go anywhere
SELECT NULL, NULL + 1, NULL = NULL, NULL || 'a', NOT NULL, NULL AND FALSE, NULL OR TRUE, -NULL, NULL IS NULL, NULL LIKE 'a', 'a' LIKE NULL;
-- rows: [[null, null, null, null, null, false, true, null, true, null, null]]
SELECT UPPER(NULL), ABS(NULL), ROUND(NULL), ROUND(1.5, NULL), SUBSTRING('a' FROM NULL), CHAR_LENGTH(NULL), TRIM(NULL), POWER(NULL, 2);
-- rows: [[null, null, null, null, null, null, null, null]]
SELECT COALESCE(NULL, NULL), NULLIF(NULL, 1), NULLIF(1, NULL), IFNULL(NULL, 2), GREATEST(1, NULL), CASE WHEN TRUE THEN NULL END;
-- rows: [[null, null, 1, 2, null, null]]
SELECT IF(NULL, 1, 2), IF(TRUE, NULL, 2), CASE NULL WHEN NULL THEN 1 ELSE 2 END, CASE WHEN NULL THEN 1 ELSE 2 END;
-- rows: [[2, null, 2, 2]]
SELECT 1 IN (2, NULL), 1 IN (1, NULL), 1 NOT IN (2, NULL), NULL IN (1), 1 BETWEEN NULL AND 0, NULL IS DISTINCT FROM NULL, NULL IS UNKNOWN;
-- rows: [[null, true, null, null, false, false, true]]
SELECT ARRAY[1, NULL], ARRAY[NULL], concat('a', NULL), array_contains(NULL, 1), MAP['a', NULL]['a'];
-- rows: [[[1, null], [null], null, null, null]]
SELECT 1 FROM albums WHERE NULL;
-- rows: []
CACHE TABLE blank AS SELECT NULL AS x, 1 AS y;
SELECT x, x + 1, x = 'a', COUNT(x) FROM blank GROUP BY x ORDER BY x;
-- rows: [[null, null, null, 0]]
SELECT x FROM blank UNION ALL SELECT 'a';
-- rows: [[null], ["a"]]
SELECT * FROM (VALUES (NULL, 1), (NULL, NULL)) v(a, b);
-- rows: [[null, 1], [null, null]]

-- case: text is Unicode, counted in code points, and never padded
SELECT CHAR_LENGTH('a😀好'), SUBSTRING('a😀好' FROM 2 FOR 1), POSITION('好' IN 'a😀好'), '😀' LIKE '_', UPPER('é'), TRIM('😀' FROM '😀a😀'), OVERLAY('a😀c' PLACING 'b' FROM 2);
-- rows: [[3, "😀", 3, true, "É", "a", "abc"]]
SELECT '😀' > '～', CAST('😀😀😀' AS VARCHAR(2)), 'it''s', 'a\n', ASCII('é'), U&'\00e9', INITCAP('élan vital');
-- rows: [[true, "😀😀", "it's", "a\\n", 233, "é", "Élan Vital"]]
SELECT CASE WHEN x = 1 THEN 'a' ELSE 'long' END || '.', COALESCE('a', 'long') || '.', ARRAY['a', 'long'][1] || '.', IF(x = 1, 'a', 'long') || '.' FROM (VALUES (1)) v(x);
-- rows: [["a.", "a.", "a.", "a."]]
SELECT 'a' = 'a ', 'a' IN ('a ', 'bb'), 'a' < 'a ', x = 'a  ', x IN ('a', 'bbb') FROM (VALUES ('a')) v(x);
-- rows: [[false, false, true, false, true]]
SELECT 'a.c' LIKE 'a_c', 'abc' LIKE 'a.c', 'a%' LIKE 'a!%' ESCAPE '!', 'abc' NOT LIKE '%b%', 'abc' SIMILAR TO 'a(b|x)%', 'abc' NOT SIMILAR TO 'a';
-- rows: [[true, false, true, false, true, true]]
SELECT 名字 FROM (SELECT '李' AS 名字);
-- rows: [{"名字": "李"}]
SELECT CAST(x AS VARCHAR(3)) FROM (SELECT REPLACE('ab', 'a', 'xxxx') AS x);
-- rows: [["xxx"]]
SELECT REPLACE('ab', 'a', 'xxxx') AS x UNION ALL SELECT UPPER('ß') UNION ALL SELECT 'abc';
-- rows: [["xxxxb"], ["SS"], ["abc"]]

-- case: dates, times and intervals
SELECT DATE '1970-01-03', TIME '00:00:01.5', TIMESTAMP '1970-01-01 00:00:02.25', CAST(TIMESTAMP '1970-01-01 00:01:00' AS BIGINT);
-- rows: [[2, 1500, 2250, 60000]]
SELECT CAST(DATE '2024-01-31' + INTERVAL '1' MONTH AS STRING), CAST(DATE '2024-03-01' - INTERVAL '1' DAY * 2 AS STRING), CAST(TIMESTAMP '2024-01-01 23:00:00' + INTERVAL '90' MINUTE AS STRING);
-- rows: [["2024-02-29", "2024-02-28", "2024-01-02 00:30:00"]]
SELECT TIMESTAMPDIFF(DAY, DATE '2024-01-01', DATE '2024-03-01'), TIMESTAMPDIFF(MONTH, DATE '2024-01-31', DATE '2024-03-30'), TIMESTAMPDIFF(SECOND, TIMESTAMP '2024-01-01 00:00:00', TIMESTAMP '2025-01-01 00:00:00');
-- rows: [[60, 1, 31622400]]
SELECT TIMESTAMPDIFF(SECOND, TIMESTAMP '1900-01-01 00:00:00', TIMESTAMP '2000-01-01 00:00:00');
-- error: overflow
SELECT CAST(TIMESTAMPADD(HOUR, 36, DATE '2024-01-01') AS STRING), CAST(TIMESTAMPADD(YEAR, -1, DATE '2024-02-29') AS STRING), TIMESTAMPADD(DAY, NULL, DATE '2024-01-01');
-- rows: [["2024-01-02 12:00:00", "2023-02-28", null]]
SELECT YEAR(t), QUARTER(t), WEEK(t), DAYOFYEAR(t), HOUR(t), SECOND(t), EXTRACT(EPOCH FROM t), EXTRACT(DOW FROM t) FROM (VALUES (TIMESTAMP '1969-12-31 23:59:58')) v(t);
-- rows: [[1969, 4, 1, 365, 23, 58, -2, 4]]
SELECT CAST(FLOOR(t TO MONTH) AS STRING), CAST(CEIL(t TO HOUR) AS STRING), CAST(CAST(t AS DATE) AS STRING), CAST(CAST(t AS TIME) AS STRING), CAST(LAST_DAY(t) AS STRING) FROM (VALUES (TIMESTAMP '2024-02-10 10:20:30')) v(t);
-- rows: [["2024-02-01 00:00:00", "2024-02-10 11:00:00", "2024-02-10", "10:20:30", "2024-02-29"]]
SELECT d = TIMESTAMP '2024-01-01 00:00:00', d < TIMESTAMP '2024-01-01 00:00:01', d = '2024-01-01', d BETWEEN '2023-12-31' AND '2024-01-02', d IN (DATE '2024-01-01') FROM (VALUES (DATE '2024-01-01')) v(d);
-- rows: [[true, true, true, true, true]]
SELECT CAST(CURRENT_TIMESTAMP AS BIGINT) > 1700000000000, CURRENT_TIMESTAMP(3) = CURRENT_TIMESTAMP, CURRENT_DATE = CAST(CURRENT_TIMESTAMP AS DATE), CURRENT_TIMESTAMP - INTERVAL '1' MINUTE < LOCALTIMESTAMP;
-- rows: [[true, true, true, true]]
SELECT CAST('2024-01-02 03:04:05.678' AS TIMESTAMP), CAST('2024-01-02' AS TIMESTAMP), CAST(CAST(1500 AS BIGINT) AS TIMESTAMP);
-- rows: [[1704164645678, 1704153600000, 1500]]
SELECT INTERVAL '1' DAY > INTERVAL '23' HOUR, CAST(TIME '23:00:00' + INTERVAL '2' HOUR AS STRING), (DATE '2024-01-01', DATE '2024-02-01') OVERLAPS (DATE '2024-01-15', DATE '2024-03-01');
-- rows: [[true, "01:00:00", true]]

-- case: arrays, maps and rows
CACHE TABLE bags AS SELECT 1 AS id, ARRAY[10, 20] AS xs, MAP['k', 1.5, 'long', 2] AS m, CAST(ROW(1, 'a') AS ROW(n INT, s STRING)) AS r;
SELECT xs[1], xs[0], xs[3], xs[id + 1], m['k'], m['nothing'], b.r.s, CARDINALITY(m), xs = ARRAY[10, 20], xs < ARRAY[10, 21] FROM bags b;
-- rows: [[10, null, null, 20, 1.5, null, "a", 2, true, true]]
SELECT * FROM bags;
-- rows: [{"id": 1, "xs": [10, 20], "m": {"k": 1.5, "long": 2}, "r": {"n": 1, "s": "a"}}]
SELECT r.n, r FROM bags WHERE r.s = 'a';
-- rows: [[1, {"n": 1, "s": "a"}]]
SELECT ARRAY[ARRAY[1], ARRAY[2, 3.5]][2][2], ARRAY[r][1].s, MAP[1, 'a'][CAST(1 AS BIGINT)], MAP[1, 'a'][4294967297] FROM bags;
-- rows: [[3.5, "a", "a", null]]
SELECT xs, COUNT(*) FROM (SELECT xs FROM bags UNION ALL SELECT ARRAY[10, 20]) GROUP BY xs;
-- rows: [[[10, 20], 2]]
SELECT (1, 2) = (1, 2), (1, 2) < (1, 3), (1, NULL) = (1, 2), (1, NULL) = (2, 2), (1, NULL) = (1, NULL), (1, NULL) < (2, 0), (1, NULL) < (1, 0), (1, NULL) <> (1, 2);
-- rows: [[true, true, null, false, null, true, null, null]]
SELECT ELEMENT(xs) FROM bags;
-- error: more than one

-- case: UNNEST
CACHE TABLE lists AS SELECT 1 AS id, ARRAY['a', 'bb'] AS xs UNION ALL SELECT 2, NULL UNION ALL SELECT 3, ARRAY[NULL, 'c'];
SELECT id, x FROM lists CROSS JOIN UNNEST(xs) AS u(x);
-- rows: [[1, "a"], [1, "bb"], [3, null], [3, "c"]]
SELECT id, x, n FROM lists LEFT JOIN UNNEST(xs) WITH ORDINALITY AS u(x, n) ON n = 2;
-- rows: [[1, "bb", 2], [2, null, null], [3, "c", 2]]
SELECT * FROM UNNEST(ARRAY[1, 2], ARRAY['a']) AS u(n, s);
-- rows: [[1, "a"], [2, null]]
SELECT * FROM UNNEST(MAP['a', 1]) AS u(k, v);
-- rows: [{"k": "a", "v": 1}]
SELECT b FROM UNNEST(ARRAY[ROW(1, 'x'), ROW(2, 'yy')]) AS u(a, b);
-- rows: [["x"], ["yy"]]
SELECT x, y FROM lists, UNNEST(xs) a(x), UNNEST(split(x, 'b')) b(y) WHERE x = 'a';
-- rows: [["a", "a"]]
SELECT id FROM lists WHERE EXISTS (SELECT 1 FROM UNNEST(xs) u(x) WHERE x = 'c');
-- rows: [[3]]
SELECT (SELECT COUNT(x) FROM UNNEST(l.xs) u(x)) FROM lists l;
-- rows: [[2], [0], [1]]
SELECT title FROM UNNEST(ARRAY[2, 1]) u(k) JOIN songs ON id = k;
-- rows: [["Bruma"], ["Alba"]]
SELECT id FROM lists WHERE 'c' IN (SELECT x FROM UNNEST(xs) u(x));
-- rows: [[3]]

-- case: JSON
SELECT JSON_VALUE(j, '$.a.b'), JSON_VALUE(j, '$.n' RETURNING INT), JSON_VALUE(j, '$.x'), JSON_VALUE(j, 'lax $.x' DEFAULT 'none' ON EMPTY), JSON_QUERY(j, '$.a'), JSON_EXISTS(j, '$.x'), j IS JSON OBJECT
FROM (VALUES ('{"a": {"b": "é"}, "n": 7}')) v(j);
-- rows: [["é", 7, null, "none", "{\"b\":\"é\"}", false, true]]
SELECT JSON_VALUE('{', '$.a'), JSON_VALUE(NULL, '$.a'), '{' IS JSON, JSON_VALUE('{"n": 12345678901}', '$.n'), JSON_VALUE('{"n": 7}', '$.n' RETURNING DOUBLE);
-- rows: [[null, null, false, "12345678901", 7]]
SELECT JSON_OBJECT('a' VALUE JSON_ARRAY(1, 'x', TRUE)), JSON_OBJECT('a' VALUE NULL), JSON_ARRAY(NULL, 1.5), JSON_OBJECT('a' VALUE ARRAY[1]);
-- rows: [["{\"a\":[1,\"x\",true]}", "{\"a\":null}", "[1.5]", "{\"a\":[1]}"]]
SELECT JSON_VALUE('{}', 'strict $.a' ERROR ON ERROR);
-- error: JSON_VALUE

-- case: names
SELECT 1, 2 AS id, 3 AS ID, 4 + 4, 5 AS `a b`, 6 AS "select";
-- rows: [{"EXPR$0": 1, "id": 2, "ID0": 3, "EXPR$3": 8, "a b": 5, "select": 6}]
SELECT TITLE, s.`Genre` FROM SONGS S WHERE "ID" = 1;
-- rows: [{"TITLE": "Alba", "Genre": "folk"}]
SELECT `model`, `cache`, `user`, `value` FROM (SELECT 1 AS `model`, 2 AS `cache`, 3 AS `user`, 4 AS `value`) /* a; comment */;
-- rows: [[1, 2, 3, 4]]
SELECT `pi`, `current_date`, `uuid` FROM (SELECT 1 AS `pi`, 2 AS `current_date`, 3 AS `uuid`);
-- rows: [[1, 2, 3]]
VALUES (1, 'a'), (2, 'bc');
-- rows: [{"EXPR$0": 1, "EXPR$1": "a"}, {"EXPR$0": 2, "EXPR$1": "bc"}]
SELECT * FROM (VALUES (1 + 1, UPPER('a')), (3, 'b'), (4, 'cc'), (2 + 3, 'd')) v(n, s);
-- rows: [[2, "A"], [3, "b"], [4, "cc"], [5, "d"]]

-- case: a random value is drawn once for each row
SELECT COUNT(*) FROM (SELECT RAND() AS r FROM albums) WHERE r = r;
-- rows: [[5]]
SELECT COUNT(DISTINCT u), COUNT(DISTINCT r) FROM (SELECT uuid() AS u, RAND() AS r FROM albums);
-- rows: [[5, 5]]
SELECT COUNT(DISTINCT RAND(7)) FROM albums;
-- rows: [[5]]
SELECT uuid() = uuid(), RAND() = RAND();
-- rows: [[false, false]]
SELECT COUNT(CASE RAND_INTEGER(2) WHEN 0 THEN 1 WHEN 1 THEN 1 END), COUNT(COALESCE(NULLIF(RAND_INTEGER(2), 0), 5)) FROM albums a, albums b, albums c;
-- rows: [[125, 125]]
SELECT COUNT(*) FROM albums a, albums b, albums c WHERE RAND_INTEGER(2) * 2 BETWEEN 1 AND 1 OR RAND_INTEGER(2) NOT IN (0, 1);
-- rows: [[0]]
SELECT COUNT(DISTINCT r), COUNT(DISTINCT s), COUNT(*) FILTER (WHERE r = again)
FROM (SELECT RAND(CAST(get_or_default('seed', '3') AS INT)) AS r, RAND(3) AS again, RAND(id % 2) AS s FROM albums);
-- rows: [[5, 2, 5]]
SELECT RAND_INTEGER(0);
-- error: positive

-- case: ROUND keeps only the places that it rounds to
SELECT CAST(ROUND(100 / 7.0, 2) AS STRING), CAST(ROUND(99.5) AS STRING), CAST(TRUNCATE(1.299, 1) AS STRING), ROUND(95.5, -1), ROUND(1.25, id) FROM albums WHERE id = 1;
-- rows: [["14.29", "100", "1.2", 100, 1.3]]

-- case: a date that moves by hours is a timestamp
SELECT CAST(DATE '2024-01-02' - INTERVAL '6' HOUR AS STRING), CAST(INTERVAL '1' MINUTE + DATE '2024-01-02' AS STRING);
-- rows: [["2024-01-01 18:00:00", "2024-01-02 00:01:00"]]

-- case: a cast to whole seconds drops the milliseconds
SELECT CAST(t AS TIMESTAMP(0)), CAST(s AS TIMESTAMP(0)), CAST(s AS TIMESTAMP(3)), TRY_CAST('x' AS TIMESTAMP(0))
FROM (SELECT TIMESTAMP '1970-01-01 00:00:01.678' AS t, '1970-01-01 00:00:01.678' AS s);
-- rows: [[1000, 1000, 1678, null]]

-- case: a dot in SIMILAR TO is a dot
SELECT 'abc' SIMILAR TO 'a.c', 'a.c' SIMILAR TO 'a.c', '.' SIMILAR TO '[a.]', 'a%' SIMILAR TO 'a!%' ESCAPE '!';
-- rows: [[false, true, true, true]]

-- case: a variable compares with a number by its value
SELECT plays > get_or_default('least', '29.5'), id = get_or_default('big', '12345678901') FROM songs WHERE id = get_or_default('id', '1');
-- rows: [[true, false]]

-- case: a wide decimal does not round a narrow one beside it
SELECT SUM(id * 1.0) > 14.99, SUM(id * 1.0) IN (15.04, 7), CASE WHEN COUNT(*) = 0 THEN SUM(id * 1.0) ELSE 0.123 END, GREATEST(SUM(id * 1.0), 15.04) FROM albums;
-- rows: [[true, false, 0.123, 15.04]]
SELECT CAST(1 AS DECIMAL(38, 0)) UNION ALL SELECT 0.5;
-- rows: [[1], [0.5]]
SELECT w = 1.4, w IN (SELECT 1.4), w BETWEEN 1.1 AND 2, ARRAY[w, 1.4][2], COALESCE(NULLIF(w, 1), 0.25), w + 0.25, w - 0.25, w % 0.3 FROM (SELECT CAST(1 AS DECIMAL(38, 0)) AS w);
-- rows: [[false, false, false, 1.4, 0.25, 1.25, 0.75, 0.1]]
SELECT COUNT(*) FROM (SELECT CAST(1 AS DECIMAL(38, 0)) AS w) JOIN (SELECT 1.4 AS n) ON w = n;
-- rows: [[0]]

-- case: dates mix with timestamps and text, and do not wrap around
SELECT COALESCE(CAST(NULL AS DATE), TIMESTAMP '1970-01-01 00:00:01'), DATE '2024-01-01' < '2024-01-01 10:00:00';
-- rows: [[1000, true]]
SELECT TIMESTAMPADD(DAY, 2147483647, DATE '2024-01-01');
-- error: overflow
SELECT TIMESTAMPADD(YEAR, 2000000000, DATE '2024-01-01');
-- error: overflow

-- case: a random value that would be drawn twice is refused
SELECT RAND() AS r FROM albums QUALIFY r > 0.5 AND ROW_NUMBER() OVER () > 0;
-- error: column 8: RAND would give another value
SELECT RAND() AS r FROM albums ORDER BY -r;
-- error: RAND would give another value
WITH one AS (SELECT uuid() AS u) SELECT a.u = b.u FROM one a, one b;
-- error: cache table
SELECT COUNT(*) FROM (SELECT RAND() AS r, RAND(), COALESCE(uuid(), 'x') FROM albums ORDER BY r DESC, 2, RAND() + 1 LIMIT 3);
-- rows: [[3]]
SELECT COUNT(*) FROM (SELECT RAND_INTEGER(1) AS r, SUM(RAND()) FROM albums GROUP BY r HAVING r = 0);
-- rows: [[1]]
