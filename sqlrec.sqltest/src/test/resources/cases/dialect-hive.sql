CACHE TABLE posts AS SELECT * FROM (VALUES
  (1, 'ann', ARRAY['a', 'b'], MAP['x', 1, 'y', 2], 30),
  (2, 'bob', CAST(NULL AS ARRAY<STRING>), CAST(NULL AS MAP<STRING, INT>), CAST(NULL AS INT)),
  (3, 'ann', ARRAY['b'], MAP['z', 3], 10)) AS t (id, author, tags, counts, heat);
SET table.sql-dialect=hive;

-- case: LATERAL VIEW gives a row for each element, and OUTER keeps rows that have none
SELECT id, tag FROM posts LATERAL VIEW explode(tags) t AS tag ORDER BY id, tag;
-- rows: [[1, "a"], [1, "b"], [3, "b"]]
SELECT id, t.tag FROM posts p LATERAL VIEW OUTER explode(p.tags) t AS tag ORDER BY id, tag;
-- rows: [[1, "a"], [1, "b"], [2, null], [3, "b"]]
SELECT id, i, tag FROM posts LATERAL VIEW OUTER posexplode(tags) t AS i, tag ORDER BY id, i;
-- rows: [[1, 0, "a"], [1, 1, "b"], [2, null, null], [3, 0, "b"]]
SELECT id, k, v FROM posts LATERAL VIEW explode(counts) t AS k, v WHERE v > 1 ORDER BY k;
-- rows: [[1, "y", 2], [3, "z", 3]]
SELECT t.* FROM posts LATERAL VIEW posexplode(tags) t WHERE id = 3;
-- rows: [{"pos": 0, "val": "b"}]
SELECT tag, n FROM posts LATERAL VIEW explode(tags) a AS tag LATERAL VIEW explode(array(1, id + 1)) b AS n WHERE id = 3 ORDER BY n;
-- rows: [["b", 1], ["b", 4]]
SELECT tag, count(*) AS n FROM posts LATERAL VIEW explode(split(concat_ws(',', tags), ',')) t AS tag WHERE tag != '' GROUP BY tag ORDER BY tag;
-- rows: [["a", 1], ["b", 2]]
SELECT p.id, q.id FROM posts p LATERAL VIEW explode(array(p.id + 2)) t AS later JOIN posts q ON q.id = later;
-- rows: [[1, 3]]
SELECT s.n FROM posts LATERAL VIEW explode(array(named_struct('n', id, 'm', 0))) t AS s WHERE id = 2;
-- rows: [[2]]
SELECT n, m FROM posts LATERAL VIEW inline(array(named_struct('n', id, 'm', 0))) t WHERE id = 2;
-- rows: [[2, 0]]

-- case: explode in a select list
SELECT explode(array(3, 4));
-- rows: [{"col": 3}, {"col": 4}]
SELECT id, explode(tags) AS tag FROM posts WHERE id = 1 ORDER BY tag;
-- rows: [{"id": 1, "tag": "a"}, {"id": 1, "tag": "b"}]
SELECT explode(counts) AS (k, v) FROM posts WHERE id = 3;
-- rows: [{"k": "z", "v": 3}]
SELECT upper(explode(tags)) FROM posts;
-- error: EXPLODE within an expression is not supported

-- case: arrays count from 0
SELECT tags[0], tags[1], tags[2], tags[-1], tags[id - 1], counts['y'], map(1, 'one')[1] FROM posts WHERE id = 1;
-- rows: [["a", "b", null, null, "a", 2, "one"]]
SELECT split('a1b22c', '[0-9]+')[2], element_at(array(5, 6), -1), slice(array(1, 2, 3), 2, 9), size(tags), size(array()) FROM posts WHERE id = 2;
-- rows: [["c", 6, [2, 3], -1, 0]]
SELECT sort_array(array(2, NULL, 1)), array_contains(array(1, 2), 2), map_keys(map('k', 1)), struct(1, 'a').col2;
-- rows: [[[null, 1, 2], true, ["k"], "a"]]

-- case: collect_list and collect_set skip NULL, and give an empty array for nothing
SELECT author, collect_list(heat), collect_set(author) FROM posts GROUP BY author ORDER BY author;
-- rows: [["ann", [30, 10], ["ann"]], ["bob", [], ["bob"]]]
SELECT collect_list(id), size(collect_set(id)) FROM posts WHERE id > 9;
-- rows: [[[], 0]]
SELECT id, collect_list(id) OVER (PARTITION BY author ORDER BY id), collect_set(author) OVER () FROM posts ORDER BY id;
-- rows: [[1, [1], ["ann", "bob"]], [2, [2], ["ann", "bob"]], [3, [1, 3], ["ann", "bob"]]]
SELECT concat_ws('>', collect_list(cast(id AS string))) FROM (SELECT * FROM posts DISTRIBUTE BY author SORT BY heat DESC) t;
-- rows: [["1>3>2"]]

-- case: the engine is one reducer, and NULL is lowest
SELECT id FROM posts DISTRIBUTE BY author SORT BY heat;
-- rows: [[2], [3], [1]]
SELECT id, author FROM posts CLUSTER BY author LIMIT 2;
-- rows: [[1, "ann"], [3, "ann"]]
SELECT id FROM posts DISTRIBUTE BY rand();
-- bag: [[1], [2], [3]]
SELECT id, row_number() OVER (DISTRIBUTE BY author SORT BY heat) FROM posts ORDER BY id;
-- rows: [[1, 2], [2, 1], [3, 1]]
SELECT author, count(*) FROM posts GROUP BY author WITH ROLLUP ORDER BY author;
-- rows: [{"author": null, "_c1": 3}, {"author": "ann", "_c1": 2}, {"author": "bob", "_c1": 1}]

-- case: INSERT OVERWRITE leaves only the new rows
CREATE TABLE hive_keyed (id INT, heat INT, PRIMARY KEY (id) NOT ENFORCED) WITH ("connector" = "filesystem");
INSERT INTO TABLE hive_keyed VALUES (1, 1), (7, 7);
INSERT OVERWRITE TABLE hive_keyed SELECT id, heat FROM posts WHERE heat > 0;
-- rows: [{"ROWCOUNT": 2}]
SELECT * FROM hive_keyed;
-- bag: [[1, 30], [3, 10]]
INSERT OVERWRITE TABLE hive_keyed SELECT id + 2, heat + 1 FROM hive_keyed;
SELECT * FROM hive_keyed;
-- bag: [[3, 31], [5, 11]]
INSERT OVERWRITE TABLE hive_keyed SELECT heat, id FROM posts;
-- error: key column `id` is NULL
INSERT OVERWRITE hive_keyed SELECT 1, 'many';
-- error: many
SELECT * FROM hive_keyed;
-- bag: [[3, 31], [5, 11]]
EXPLAIN INSERT OVERWRITE TABLE hive_keyed SELECT 1, 1;
-- text: Overwrite hive_keyed
INSERT OVERWRITE TABLE hive_keyed SELECT id, heat FROM posts WHERE id > 9;
SELECT * FROM hive_keyed;
-- rows: []
INSERT OVERWRITE TABLE hive_keyed PARTITION (heat = 1) SELECT 1;
-- error: PARTITION is not supported in this dialect

-- case: INSERT OVERWRITE replaces the lists of a Redis table
CREATE TABLE hive_lists (id INT, item INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'redis', 'url' = '${REDIS_URL}', 'data-structure' = 'list');
INSERT INTO hive_lists VALUES (1, 10), (1, 11), (2, 20), (3, 30);
INSERT OVERWRITE TABLE hive_lists VALUES (1, 12), (2, 21), (4, 40), (4, 41);
SELECT * FROM hive_lists WHERE id IN (1, 2, 3, 4);
-- bag: [[1, 12], [2, 21], [4, 40], [4, 41]]

-- case: division has a fraction, and what has no result is NULL
SELECT 7 / 2, 7 / 0, 7 DIV 2, 7 % 0, -7 % 3, pmod(-7, 3), 1.0 / 4, '7' / '2', 'x' + 1, heat / id FROM posts WHERE id = 1;
-- rows: [[3.5, null, 3, null, -1, 2, 0.25, 3.5, null, 30.0]]
SELECT sqrt(-1), ln(0), log(2, 8), floor(2.5D), round(2.5), 6 & 3, 6 | 3, 6 ^ 3, shiftleft(1, 4), 2147483647L + 1;
-- rows: [[null, null, 3.0, 2, 3, 2, 7, 5, 16, 2147483648]]
SELECT variance(heat), stddev(heat) FROM posts;
-- rows: [[100.0, 10.0]]

-- case: a cast that does not convert gives NULL
SELECT cast('x' AS int), cast('1.9' AS int), cast(-1.9 AS bigint), cast(true AS string), cast('2024-02-30' AS date), cast(123.4 AS decimal(3, 2)), cast('off' AS boolean);
-- rows: [[null, 1, -1, "TRUE", null, null, false]]
SELECT cast(cast('1970-01-02' AS timestamp) AS bigint), cast(cast(90 AS timestamp) AS string), cast(array('1') AS array<int>);
-- rows: [[86400, "1970-01-01 00:01:30", [1]]]

-- case: strings and their functions
SELECT "it's", 'a\'b\tc', '\u00e9\101', 'a' 'b', 'a' || 1 || 'b', concat('is ', 1 = 1);
-- rows: [["it's", "a'b\tc", "éA", "ab", "a1b", "is TRUE"]]
SELECT 'a1' RLIKE '\\d', 'a' NOT RLIKE 'b', 'a' REGEXP 'b', 'a_' LIKE 'a\_', 'ab' LIKE 'a\_', 'a' == 'A', NULL <=> NULL, !(1 > 2);
-- rows: [[true, true, false, true, false, false, true, true]]
SELECT regexp_extract('id=42', 'id=(\\d+)'), regexp_extract('x', '(y)', 1), regexp_replace('ab', '(a)(b)', '$2$1'), split('a.b.', '\\.');
-- rows: [["42", "", "ba", ["a", "b", ""]]]
SELECT substr('green', 0, 2), substring('green', -2), substring_index('a.b.c', '.', -2), find_in_set('b', 'a,b'), str_to_map('a:1,b:2')['b'];
-- rows: [["gr", "en", "b.c", 2, "2"]]
SELECT nvl(heat, 0), nvl2(heat, 'y', 'n'), isnull(heat), if(heat > 0, 1, 2), get_json_object('{"a": 1}', '$.a') FROM posts WHERE id = 2;
-- rows: [[0, "n", true, 2, "1"]]

-- case: dates may be text
SELECT year('2024-02-29'), day('2024-02-29 10:00:00'), weekofyear('2021-01-03'), datediff('2024-03-01 01:00:00', '2024-02-28'), month('soon');
-- rows: [[2024, 29, 53, 2, null]]
SELECT concat_ws(' ', to_date('2024-02-29 10:00:00'), date_sub('2024-03-01', 1), add_months('2024-02-29', 1), last_day('2023-02-03'), trunc('2024-02-29', 'MM'));
-- rows: [["2024-02-29 2024-02-29 2024-03-31 2023-02-28 2024-02-01"]]
SELECT months_between('1997-02-28 10:30:00', '1996-10-30'), date_format('2024-02-29', 'yyyyMMdd'), from_unixtime(unix_timestamp('20240229', 'yyyyMMdd'), 'dd');
-- rows: [[3.94959677, "20240229", "29"]]
SELECT cast(timestamp '2024-02-28 00:00:00' + INTERVAL 2 DAYS - INTERVAL '1' HOUR AS string), current_date() = current_date;
-- rows: [["2024-02-29 23:00:00", true]]

-- case: what the dialect lacks is refused by name
SELECT * FROM posts p LEFT SEMI JOIN posts q ON p.id = q.id;
-- error: line 1, column 28: SEMI JOIN is not supported in this dialect; use EXISTS
SELECT * FROM posts ANTI JOIN posts q ON q.id = 1;
-- error: ANTI JOIN is not supported
SELECT TRANSFORM (id) USING 'cat' FROM posts;
-- error: TRANSFORM is not supported
SELECT a FROM posts LATERAL VIEW stack(1, author) t AS a;
-- error: LATERAL VIEW STACK is not supported
FROM posts INSERT INTO a SELECT id;
-- error: a statement that starts with FROM is not supported
SELECT hash(id) FROM posts;
-- error: HASH is not supported
SELECT xxhash64(id) FROM posts;
-- error: no function `xxhash64`
SELECT 1x;
-- error: the number 1x is not supported
SELECT id FROM posts DISTRIBUTE BY nobody;
-- error: no column `nobody`

-- case: what our grammar would read with another meaning is refused
SELECT id FROM posts WHERE author = '${hiveconf:who}';
-- error: substituting .* is not supported
SELECT ${hivevar:n};
-- error: substituting .* is not supported
SELECT '2024-01-31' + 1 day;
-- error: an interval without INTERVAL is not supported
SELECT r'a\b' FROM (SELECT 1 AS r);
-- error: a raw string is not supported
SELECT DATE '2024-01-31' > '20240101';
-- error: a string of digits as a time is not supported
SET spark.sql.ansi.enabled=true;
-- error: SET spark.sql.ansi.enabled is not supported
SET hive.exec.parallel=true;
SELECT 1 day, 1 + 1 AS days, '20240131' > '20240101' AS later, DATE '2024-01-31' + INTERVAL -1 DAY AS earlier WHERE TRUE;
-- rows: [{"day": 1, "days": 2, "later": true, "earlier": 1706572800000}]

-- case: what our grammar cannot read is named
SELECT filter(tags, x -> x = 'a') FROM posts;
-- error: there are no lambdas
SELECT struct(id AS a) FROM posts;
-- error: AS in struct is not supported
SELECT int('2');
-- error: INT as a function is not supported
SELECT DATE '2024-01-31' + INTERVAL 1 DAY 2 HOURS;
-- error: an INTERVAL of several units is not supported
SELECT id FROM posts TABLESAMPLE (BUCKET 1 OUT OF 2 ON id);
-- error: TABLESAMPLE is not supported
INSERT OVERWRITE TABLE albums IF NOT EXISTS SELECT * FROM albums;
-- error: IF NOT EXISTS is not supported

-- case: what would differ from Hive or Spark is refused
SELECT cast('2024-01-05T10:00:00Z' AS timestamp);
-- error: a time with a zone.* is not supported
SELECT year(20240131);
-- error: INTEGER as a date is not supported
SELECT trunc('2024-01-31', 'DD');
-- error: TRUNC to 'DD' is not supported
SELECT floor(current_timestamp TO WEEK);
-- error: TO WEEK is not supported
SELECT cast(author AS char(5)) FROM posts;
-- error: CHAR is not supported
SELECT cast(3000000000 AS int);
-- error: out of range
SELECT get_json_object('[1]', '$[*]');
-- error: in a JSON path is not supported
SELECT to_json(array(current_date));
-- error: TO_JSON of a date or a timestamp is not supported
SELECT first_value(heat) FROM posts;
-- error: FIRST_VALUE without OVER is not supported
SELECT element_at(tags, 0) FROM posts;
-- error: positions start at 1
SELECT _UTF-8 'a';
-- error: a character set before a string is not supported
SET hive.default.nulls.last=true;
-- error: SET hive.default.nulls.last is not supported
ADD JAR /lib/udfs.jar;
-- error: ADD JAR is not supported
