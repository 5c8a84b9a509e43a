-- The ratings in a fixed random order, cut into 80% for training, 10% for validation and 10% for the test.

CACHE TABLE shuffled AS
SELECT user_id, movie_id, stars, seconds * 1000 AS rated_at,
       NTILE(10) OVER (ORDER BY md5(concat(user_id, ':', movie_id))) AS tenth
FROM rating_file;

INSERT INTO training
SELECT user_id, movie_id, stars, rated_at, rated_at, hash_bucket(concat(user_id, ':', movie_id), 'fold', 5)
FROM shuffled WHERE tenth <= 8;

INSERT INTO held_out
SELECT user_id, movie_id, stars, rated_at FROM shuffled WHERE tenth = IF('${SCORED}' = 'test', 10, 9);
