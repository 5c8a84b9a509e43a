-- The batch step: the 200 best movies of each genre, and of all genres together.

CREATE SQL FUNCTION build_charts;

CACHE TABLE tagged AS
SELECT movie_id, genre FROM movies CROSS JOIN genres
WHERE ARRAY[g0, g1, g2, g3, g4, g5, g6, g7, g8, g9, g10, g11, g12, g13, g14, g15, g16, g17, g18][genre_id + 1] = 1;

INSERT INTO movie_genres SELECT movie_id, ARRAY_AGG(genre) FROM tagged GROUP BY movie_id;

-- Twenty imagined ratings of three stars keep a movie with a single fan off the top.
CACHE TABLE scored AS
SELECT movie_id, CAST(SUM(stars) + 20 * 3 AS DOUBLE) / (COUNT(*) + 20) AS score
FROM ratings GROUP BY movie_id;

CACHE TABLE placed AS
SELECT genre, movie_id, ROW_NUMBER() OVER (PARTITION BY genre ORDER BY score DESC, movie_id) AS place
FROM (
  SELECT genre, scored.movie_id, score FROM tagged JOIN scored ON scored.movie_id = tagged.movie_id
  UNION ALL
  SELECT 'All', movie_id, score FROM scored
) AS entries;

INSERT INTO charts
SELECT genre, ARRAY_AGG(movie_id ORDER BY place) FROM placed WHERE place <= 200 GROUP BY genre;

RETURN SELECT genre, CARDINALITY(movie_ids) AS movies FROM charts ORDER BY genre;
