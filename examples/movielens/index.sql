-- The batch step: build_index replaces all that requests look up with what the ratings `known` show.

-- Item to item. People rate related movies in one sitting, so two movies are the closer the fewer
-- ratings lie between them in a user's history. Each movie keeps its 150 closest.
CREATE SQL FUNCTION link_movies;
DEFINE INPUT TABLE known LIKE ratings;

-- Ratings of one second share their middle place.
CACHE TABLE placed AS
SELECT user_id, movie_id,
       RANK() OVER (PARTITION BY user_id ORDER BY rated_at)
         + COUNT(*) OVER (PARTITION BY user_id, rated_at) / 2e0 AS place
FROM known;

-- Joining on stretches of 40 places keeps the cost of a long history linear.
CACHE TABLE pairs AS
SELECT a.movie_id, b.movie_id AS neighbour_id, SUM(1 / (2 + ABS(a.place - b.place))) AS weight
FROM (SELECT placed.*, CAST(place / 40 AS INT) + step AS stretch FROM placed, (VALUES -1, 0, 1) AS steps (step)) AS a
JOIN (SELECT placed.*, CAST(place / 40 AS INT) AS stretch FROM placed) AS b
  ON b.user_id = a.user_id AND b.stretch = a.stretch
WHERE a.movie_id <> b.movie_id AND ABS(a.place - b.place) <= 40
GROUP BY a.movie_id, b.movie_id;

-- Dividing by the two movies' totals keeps the blockbusters from being everyone's neighbours.
CACHE TABLE totals AS
SELECT movie_id, SUM(weight) + 0.15 * AVG(SUM(weight)) OVER () AS total FROM pairs GROUP BY movie_id;

CACHE TABLE scaled AS
SELECT pairs.movie_id, neighbour_id, weight * POWER(a.total, -0.7) * POWER(b.total, -0.5) AS weight
FROM pairs JOIN totals AS a ON a.movie_id = pairs.movie_id JOIN totals AS b ON b.movie_id = pairs.neighbour_id;

RETURN SELECT * FROM scaled
QUALIFY ROW_NUMBER() OVER (PARTITION BY movie_id ORDER BY weight DESC, neighbour_id) <= 150;

-- User to user: the 60 whose movies overlap most with one's own, out of a panel of 1,000.
CREATE SQL FUNCTION index_peers;
DEFINE INPUT TABLE known LIKE ratings;

CACHE TABLE sizes AS SELECT user_id, COUNT(*) AS rated FROM known GROUP BY user_id;

CACHE TABLE panel AS
SELECT user_id, movie_id FROM known
WHERE user_id IN (SELECT user_id FROM sizes ORDER BY md5(user_id) LIMIT 1000);

CACHE TABLE closest AS
SELECT overlap.user_id, peer_id, POWER(shared / SQRT(a.rated * b.rated), 4) AS weight
FROM (
  SELECT known.user_id, panel.user_id AS peer_id, COUNT(*) AS shared
  FROM known JOIN panel ON panel.movie_id = known.movie_id AND panel.user_id <> known.user_id
  GROUP BY known.user_id, panel.user_id
) AS overlap
JOIN sizes AS a ON a.user_id = overlap.user_id JOIN sizes AS b ON b.user_id = peer_id
QUALIFY ROW_NUMBER() OVER (PARTITION BY overlap.user_id ORDER BY shared / SQRT(b.rated) DESC, peer_id) <= 60;

DELETE FROM peers;
INSERT INTO peers
SELECT user_id, ARRAY_AGG(peer_id), ARRAY_AGG(share)
FROM (SELECT user_id, peer_id, weight / SUM(weight) OVER (PARTITION BY user_id) AS share FROM closest)
GROUP BY user_id;

RETURN;

CREATE SQL FUNCTION build_index;
DEFINE INPUT TABLE known LIKE ratings;

CALL index_peers(known);

CACHE TABLE links AS CALL link_movies(known);
DELETE FROM neighbours;
INSERT INTO neighbours SELECT movie_id, ARRAY_AGG(neighbour_id), ARRAY_AGG(weight) FROM links GROUP BY movie_id;

-- Five imagined ratings damp each mean. A band holds the movies of like fame and age.
CACHE TABLE movie_stats AS
SELECT movies.movie_id, released, COUNT(stars) AS raters,
       (COALESCE(SUM(stars), 0) + 5 * 3.4e0) / (COUNT(stars) + 5) AS mean_stars,
       4 * CAST(log2(COUNT(stars) + 1) AS INT)
         + CASE WHEN released < 1980 THEN 0 WHEN released < 1993 THEN 1 WHEN released < 1997 THEN 2 ELSE 3 END AS band
FROM movies LEFT JOIN known ON known.movie_id = movies.movie_id
GROUP BY movies.movie_id, released;

-- A user's bias is how far they rate above each movie's mean, and a surprise is what that leaves unexplained.
CACHE TABLE biased AS
SELECT known.*, released, raters, band, mean_stars,
       SUM(stars - mean_stars) OVER (PARTITION BY user_id) / (COUNT(*) OVER (PARTITION BY user_id) + 5) AS user_bias,
       NTILE(40) OVER (ORDER BY rated_at, user_id, known.movie_id) AS era
FROM known JOIN movie_stats ON movie_stats.movie_id = known.movie_id;
CACHE TABLE rated AS SELECT biased.*, stars - mean_stars - user_bias AS surprise FROM biased;

-- A movie's fit is how strongly the user's other movies point to it.
CACHE TABLE fits AS
SELECT seed.user_id, target.movie_id, SUM(weight) AS fit
FROM known AS seed JOIN links ON links.movie_id = seed.movie_id
JOIN known AS target ON target.user_id = seed.user_id AND target.movie_id = neighbour_id
GROUP BY seed.user_id, target.movie_id;

DELETE FROM histories;
INSERT INTO histories
SELECT user_id, ARRAY_AGG(movie_id), ARRAY_AGG(surprise), ARRAY_AGG(COALESCE(fit, 0))
FROM rated LEFT JOIN fits USING (user_id, movie_id) GROUP BY user_id;

CACHE TABLE tagged AS
SELECT movie_id, genre, 1e0 / CARDINALITY(genres) AS share FROM movies CROSS JOIN UNNEST(genres) AS tag (genre);

DELETE FROM charts;
INSERT INTO charts
SELECT genre, array_slice(ARRAY_AGG(movie_id ORDER BY raters DESC, movie_id), 1, 200)
FROM (SELECT movie_id, genre FROM tagged UNION ALL SELECT movie_id, 'All' FROM movie_stats)
JOIN movie_stats USING (movie_id) GROUP BY genre;

-- Profiles hold vectors over all genres and all eras, so that a request compares them with ip().
CACHE TABLE genre_stats AS
SELECT genre, (SUM(raters) + 1e0) / (SELECT COUNT(*) FROM known) AS usual
FROM tagged JOIN movie_stats USING (movie_id) GROUP BY genre;
CACHE TABLE eras AS SELECT DISTINCT era FROM rated;

CACHE TABLE movie_genres AS
SELECT movie_id, ARRAY_AGG(COALESCE(share, 0) ORDER BY genre) AS genre_shares
FROM (SELECT movie_id, genre FROM movie_stats, genre_stats) LEFT JOIN tagged USING (movie_id, genre)
GROUP BY movie_id;

CACHE TABLE movie_eras AS
SELECT movie_id, ARRAY_AGG(COALESCE(n, 0) / (raters + 1e0) ORDER BY era) AS era_shares
FROM (SELECT movie_id, raters, era FROM movie_stats, eras)
LEFT JOIN (SELECT movie_id, era, COUNT(*) AS n FROM rated GROUP BY movie_id, era) USING (movie_id, era)
GROUP BY movie_id;

DELETE FROM movie_profiles;
INSERT INTO movie_profiles
SELECT movie_id, raters, mean_stars, bias, pull, band, genre_shares, era_shares
FROM movie_stats JOIN movie_genres USING (movie_id) JOIN movie_eras USING (movie_id)
LEFT JOIN (SELECT neighbour_id AS movie_id, SUM(weight) AS pull FROM links GROUP BY neighbour_id) USING (movie_id)
LEFT JOIN (SELECT movie_id, SUM(stars - 3.5 - user_bias) / (COUNT(*) + 5) AS bias FROM rated GROUP BY movie_id)
  USING (movie_id);

CACHE TABLE user_stats AS
SELECT user_id, COUNT(*) AS rated, AVG(stars) AS mean_stars, MAX(user_bias) AS bias,
       AVG(IF(stars >= 4, 1, 0)) AS liked_share, AVG(released) AS mean_released, AVG(LN(raters + 1)) AS mean_fame
FROM rated GROUP BY user_id;

CACHE TABLE user_genres AS
SELECT user_id, array_slice(ARRAY_AGG(genre ORDER BY COALESCE(n, 0) DESC, genre), 1, 3) AS favourite_genres,
       ARRAY_AGG(LN((COALESCE(n, 0) / usual + 10) / (rated + 10)) ORDER BY genre) AS genre_lifts,
       ARRAY_AGG(COALESCE(surprise / (n + 5), 0) ORDER BY genre) AS genre_surprises
FROM (SELECT user_id, rated, genre, usual FROM user_stats, genre_stats)
LEFT JOIN (
  SELECT user_id, genre, COUNT(*) AS n, SUM(surprise) AS surprise
  FROM rated JOIN tagged USING (movie_id) GROUP BY user_id, genre
) USING (user_id, genre)
GROUP BY user_id;

CACHE TABLE user_eras AS
SELECT user_id, ARRAY_AGG(COALESCE(n, 0) / (rated + 0e0) ORDER BY era) AS era_shares
FROM (SELECT user_id, rated, era FROM user_stats, eras)
LEFT JOIN (SELECT user_id, era, COUNT(*) AS n FROM rated GROUP BY user_id, era) USING (user_id, era)
GROUP BY user_id;

-- The user's share of all the ratings in each band.
CACHE TABLE user_bands AS
SELECT user_id, map_from_arrays(ARRAY_AGG(band), ARRAY_AGG(share)) AS band_shares
FROM (
  SELECT user_id, band, COUNT(*) / (SUM(COUNT(*)) OVER (PARTITION BY band) + 1e0) AS share
  FROM rated GROUP BY user_id, band
) GROUP BY user_id;

DELETE FROM user_profiles;
INSERT INTO user_profiles
SELECT user_id, rated, mean_stars, bias, liked_share, mean_released, mean_fame,
       favourite_genres, genre_lifts, genre_surprises, era_shares, band_shares
FROM user_stats JOIN user_genres USING (user_id) JOIN user_eras USING (user_id) JOIN user_bands USING (user_id);

RETURN;
