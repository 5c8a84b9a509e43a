-- One cut in time for all users: the last fifth of the ratings is the test. To validate, it is left
-- out and the fifth before it is scored. The folds are the tenths before the cut, the latest first.

CACHE TABLE sliced AS
SELECT user_id, movie_id, stars, seconds * 1000 AS rated_at,
       CAST(FLOOR(10 * (CUME_DIST() OVER (ORDER BY seconds DESC) - 1e-9)) AS INT)
         - IF('${SCORED}' = 'test', 2, 4) AS fold
FROM rating_file;

INSERT INTO training
SELECT user_id, movie_id, stars, rated_at, MIN(rated_at) OVER (PARTITION BY fold), fold
FROM sliced WHERE fold >= 0;

INSERT INTO held_out
SELECT user_id, movie_id, stars, MIN(rated_at) OVER () FROM sliced WHERE fold IN (-1, -2);
