-- The split of the Recommenders project, which split.py writes: 75% of each user's ratings train.
-- To validate, the test file is left unread and a fifth of the training file is scored.

CREATE TABLE published_train (user_id INT, movie_id INT, stars INT, seconds BIGINT) WITH (
  'connector' = 'filesystem', 'path' = '${SPLIT_DIR}/train.data',
  'csv.header' = 'false', 'csv.field-delimiter' = '\t'
);

CREATE TABLE published_test (user_id INT, movie_id INT, stars INT, seconds BIGINT) WITH (
  'connector' = 'filesystem', 'path' = '${SPLIT_DIR}/test.data',
  'csv.header' = 'false', 'csv.field-delimiter' = '\t'
);

CACHE TABLE drawn AS
SELECT user_id, movie_id, stars, seconds * 1000 AS rated_at,
       hash_bucket(concat(user_id, ':', movie_id), 'fold', 5) AS fold,
       hash_bucket(concat(user_id, ':', movie_id), 'validation', 5) = 0 AS validates
FROM published_train;

INSERT INTO training
SELECT user_id, movie_id, stars, rated_at, rated_at, fold FROM drawn WHERE '${SCORED}' = 'test' OR NOT validates;

IF (SELECT '${SCORED}' = 'test')
THEN (INSERT INTO held_out SELECT user_id, movie_id, stars, seconds * 1000 FROM published_test)
ELSE (INSERT INTO held_out SELECT user_id, movie_id, stars, rated_at FROM drawn WHERE validates);
