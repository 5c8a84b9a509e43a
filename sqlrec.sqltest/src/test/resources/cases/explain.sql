CACHE TABLE wanted AS SELECT 1 AS id, 'folk' AS genre;

-- case: EXPLAIN tells lookups from scans
EXPLAIN SELECT title FROM songs WHERE id = `get`('song') AND plays > 2;
-- text: Key lookup in songs, then filter songs.plays > 2 \[compiled; keys pushed to the store\]
EXPLAIN SELECT title FROM songs WHERE id IN (SELECT id FROM wanted);
-- text: Key lookup in songs
EXPLAIN SELECT title FROM wanted w JOIN songs s ON s.id = w.id;
-- text: Key lookup join with songs on songs.id = CAST\(wanted.id AS BIGINT\)
EXPLAIN SELECT title FROM songs WHERE UPPER(title) = 'ALBA';
-- text: Full scan of songs \[title\]
EXPLAIN DELETE FROM songs WHERE id = 1;
-- text: Write to songs.*Key lookup in songs

-- case: EXPLAIN reads no store
EXPLAIN SELECT * FROM unreachable;
-- text: Full scan of unreachable

-- case: EXPLAIN shows expressions as SQL
EXPLAIN SELECT genre, SUM((id + 1) * 2) FROM wanted WHERE genre LIKE 'it''s%' AND (id < 3 OR NOT id IS NULL) GROUP BY genre HAVING COUNT(*) > 1;
-- text: Filter COUNT\(\*\) > 1 .*Aggregate \[SUM\(\(id \+ 1\) \* 2\), COUNT\(\*\)\] by \[genre\].*Filter genre LIKE 'it''s%' AND \(id < 3 OR NOT id IS NULL\)
EXPLAIN SELECT (SELECT MAX(id) FROM wanted i WHERE i.genre = o.genre), (SELECT 1) FROM wanted o;
-- text: Subquery, for each row.*outer.genre = wanted.genre.*Subquery, once

-- case: EXPLAIN marks what falls back
EXPLAIN SELECT id FROM wanted EXCEPT SELECT 2;
-- text: ^EXCEPT \[fallback\]\n  Project \[id\] \[compiled\]

-- case: EXPLAIN tells two columns of one name apart
EXPLAIN SELECT a.id FROM wanted w JOIN albums a ON a.id = w.id;
-- text: ^Project \[albums.id\] \[compiled\]\n  Key lookup join with albums on albums.id = wanted.id
