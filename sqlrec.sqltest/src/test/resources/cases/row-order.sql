CACHE TABLE fans AS SELECT * FROM (VALUES ('c', 1), ('x', 2), ('a', 3), (NULL, 4), ('b', 5)) AS v(who, n);

-- case: a cache table keeps its order through filters, projections and limits
SELECT n * 2 FROM fans WHERE n <> 2 LIMIT 2 OFFSET 1;
-- rows: [[6], [8]]
SELECT n FROM (SELECT * FROM fans ORDER BY n DESC) WHERE n < 4;
-- rows: [[3], [2], [1]]
SELECT n FROM fans OFFSET 3 ROWS FETCH NEXT 1 ROWS ONLY;
-- rows: [[4]]
SELECT n FROM fans LIMIT 0;
-- rows: []

-- case: a chain of unions is one round robin
SELECT n FROM fans WHERE n < 4 UNION ALL SELECT 10 UNION ALL SELECT n * 100 FROM fans WHERE n > 3;
-- rows: [[1], [10], [400], [2], [500], [3]]
SELECT n FROM fans WHERE n < 4 UNION SELECT 2 UNION SELECT n FROM fans WHERE n > 2;
-- rows: [[1], [2], [3], [4], [5]]
SELECT * FROM (SELECT n FROM fans UNION ALL SELECT -n FROM fans) LIMIT 3;
-- rows: [[1], [-1], [2]]
SELECT * FROM (SELECT n FROM fans UNION ALL SELECT n + 1 FROM fans) WHERE n > 3;
-- rows: [[4], [4], [5], [5], [6]]
SELECT 1 UNION ALL SELECT 1 UNION SELECT 2 UNION ALL SELECT 2;
-- bag: [[1], [2], [2]]
(SELECT n FROM fans ORDER BY n DESC LIMIT 2) UNION ALL (SELECT n FROM fans LIMIT 1);
-- rows: [[5], [1], [4]]

-- case: a key-value join takes turns among the left rows
SELECT song FROM fans f JOIN played p ON f.who = p.who;
-- rows: [[5], [1], [4], [6], [2], [3]]
SELECT song FROM fans JOIN `default`.PLAYED ON played.who = fans.who LIMIT 4;
-- rows: [[5], [1], [4], [6]]
SELECT song FROM fans JOIN played USING (who) LIMIT 2 OFFSET 2;
-- rows: [[4], [6]]
SELECT song FROM fans NATURAL JOIN played;
-- rows: [[5], [1], [4], [6], [2], [3]]
SELECT song FROM fans f, played p WHERE f.who = p.who AND song <> 5;
-- rows: [[1], [4], [6], [2], [3]]
SELECT song FROM fans f JOIN (SELECT song, who AS w FROM played) p ON f.who = p.w;
-- rows: [[5], [1], [4], [6], [2], [3]]
SELECT song FROM (VALUES ('C'), ('c')) v(w) JOIN played p ON LOWER(w) = p.who;
-- rows: [[5], [5], [6], [6]]

-- case: WHERE applies after the turns and ON before them
SELECT song FROM fans f JOIN played p ON f.who = p.who WHERE song <> 5 LIMIT 3;
-- rows: [[1], [4], [6]]
SELECT song FROM fans f JOIN played p ON f.who = p.who AND song <> 5;
-- rows: [[6], [1], [4], [2], [3]]
SELECT song FROM fans f JOIN (SELECT * FROM played WHERE song <> 5) p ON f.who = p.who;
-- rows: [[6], [1], [4], [2], [3]]
SELECT song FROM fans f JOIN played p ON f.who = p.who WHERE song > n;
-- rows: [[5], [6]]

-- case: a left key-value join emits unmatched rows in the first round
SELECT n, song FROM fans f LEFT JOIN played p ON f.who = p.who;
-- rows: [[1, 5], [2, null], [3, 1], [4, null], [5, 4], [1, 6], [3, 2], [3, 3]]
SELECT n, song FROM fans f LEFT JOIN played p ON f.who = p.who AND song > 2 AND n < 5;
-- rows: [[1, 5], [2, null], [3, 3], [4, null], [5, null], [1, 6]]
SELECT n FROM fans f LEFT JOIN played p ON f.who = p.who WHERE p.who IS NULL;
-- rows: [[2], [4]]
SELECT n, seen FROM fans f LEFT JOIN (SELECT who, 1 AS seen FROM played WHERE song = 4) p ON f.who = p.who WHERE n > 3;
-- bag: [[4, null], [5, 1]]

-- case: right and full joins with a stored table keep its unmatched rows
SELECT n, id FROM (SELECT * FROM fans WHERE n > 2) f RIGHT JOIN songs s ON f.n = s.id;
-- bag: [[null, 1], [null, 2], [3, 3]]
SELECT n, id FROM (SELECT * FROM fans WHERE n > 2) f FULL JOIN songs s ON f.n = s.id;
-- bag: [[null, 1], [null, 2], [3, 3], [4, null], [5, null]]
SELECT id, n FROM songs s LEFT JOIN fans f ON f.n = s.id + 3;
-- bag: [[1, 4], [2, 5], [3, null]]

-- case: lookups chain, each taking turns
SELECT title FROM fans f JOIN played p ON f.who = p.who JOIN songs s ON s.id = p.song;
-- rows: [["Alba"], ["Bruma"], ["Cielo"]]
SELECT title FROM fans f, played p, songs s WHERE f.who = p.who AND s.id = p.song;
-- rows: [["Alba"], ["Bruma"], ["Cielo"]]

-- case: a join on another column than the key takes turns too
SELECT id FROM (VALUES ('folk'), ('pop'), ('jazz')) v(g) JOIN albums a ON a.genre = g;
-- rows: [[1], [2], [3], [5]]
SELECT id FROM (VALUES ('folk'), (NULL), ('jazz')) v(g) LEFT JOIN albums a ON a.genre = g LIMIT 4;
-- rows: [[1], [null], [2], [3]]

-- case: keys are converted to the key column's type
SELECT title FROM (VALUES ('2'), ('none'), ('1')) v(k) JOIN songs ON k = id;
-- rows: [["Bruma"], ["Alba"]]
SELECT id FROM (VALUES (4294967297), (3)) v(k) JOIN albums ON k = id;
-- rows: [[3]]
SELECT id FROM (VALUES (1.5), (2.0)) v(k) JOIN albums ON k = id;
-- rows: [[2]]
SELECT id FROM (VALUES (1.5e0), (2e0)) v(k) JOIN songs ON k = id;
-- rows: [[2]]
SELECT id FROM songs WHERE id IN (3, 1, 3, 9, NULL);
-- bag: [[1], [3]]
SELECT id FROM songs WHERE id = '2';
-- rows: [[2]]
SELECT id FROM songs WHERE id = 1 AND id = 2;
-- rows: []
SELECT id FROM songs WHERE id = NULL;
-- rows: []
SELECT id FROM albums WHERE id = 1 OR genre = 'jazz';
-- bag: [[1], [2]]
SELECT id FROM albums WHERE id IN (SELECT n * 2 FROM fans);
-- bag: [[2], [4]]
SELECT id FROM albums WHERE CAST(price AS INT) = 9;
-- rows: [[1]]

-- case: an empty left input makes no call to the store
SELECT id FROM (SELECT n FROM fans WHERE n > 9) f JOIN unreachable u ON u.id = f.n;
-- rows: []

-- case: a join with one row keeps the other table's order
SELECT n FROM (SELECT 1 AS x) JOIN fans ON 1 = 1;
-- rows: [[1], [2], [3], [4], [5]]
SELECT n FROM fans JOIN (SELECT 1 AS x) ON TRUE;
-- rows: [[1], [2], [3], [4], [5]]

-- case: NULL sorts as the largest and ties keep their order
SELECT n FROM fans ORDER BY who;
-- rows: [[3], [5], [1], [2], [4]]
SELECT n FROM fans ORDER BY who DESC LIMIT 2;
-- rows: [[4], [2]]
SELECT n FROM fans ORDER BY who NULLS FIRST LIMIT 2;
-- rows: [[4], [3]]
SELECT n FROM fans ORDER BY n % 2 DESC;
-- rows: [{"n": 1}, {"n": 3}, {"n": 5}, {"n": 2}, {"n": 4}]
SELECT -n AS n FROM fans ORDER BY n LIMIT 1;
-- rows: [[-5]]
SELECT who, n FROM fans ORDER BY 2 DESC LIMIT 1;
-- rows: [["b", 5]]
