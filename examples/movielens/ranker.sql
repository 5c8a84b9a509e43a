-- The ranker has two models: whether a user will rate a movie, and whether they would give it four
-- stars or more. Both learn from folds of the training ratings that the index has not seen.

INSERT INTO ratings SELECT user_id, movie_id, stars, rated_at FROM training;

-- Indexes the ratings outside one fold, and describes what is then recalled and what the fold rates.
CREATE SQL FUNCTION fold_samples;

CACHE TABLE folded AS SELECT training.*, fold - CAST(`get`('fold') AS INT) AS distance FROM training;
-- In a split by time, the folds with lower numbers are the future.
CACHE TABLE known AS SELECT * FROM folded WHERE distance > 0 OR distance < 0 AND '${SPLIT}' <> 'time';
CALL build_index(known);

CACHE TABLE viewers AS
SELECT user_id, MIN(asked_at) AS asked_at FROM folded WHERE distance = 0
GROUP BY user_id ORDER BY md5(concat(user_id, ':', `get`('fold'))) LIMIT 1000;
CACHE TABLE hidden AS SELECT * FROM folded WHERE distance = 0 AND user_id IN (SELECT user_id FROM viewers);

CACHE TABLE rated AS CALL rated_movies(viewers);
CACHE TABLE affinities AS CALL movie_affinities(rated);
CACHE TABLE by_movie AS CALL recall_similar(affinities, rated);
CACHE TABLE by_genre AS CALL recall_genres(viewers, rated);
CACHE TABLE recalled AS
SELECT user_id, movie_id, TRUE AS recalled FROM (SELECT * FROM by_movie UNION SELECT * FROM by_genre);

CACHE TABLE pairs AS
SELECT user_id, movie_id, COALESCE(pair.asked_at, viewers.asked_at) AS asked_at, stars, recalled
FROM (SELECT * FROM recalled FULL JOIN hidden USING (user_id, movie_id)) AS pair JOIN viewers USING (user_id);
CACHE TABLE described AS CALL describe_pairs(pairs, affinities);

RETURN SELECT described.*, recalled, IF(stars IS NULL, 0, 1) AS watched, stars >= 4 AS liked
FROM described JOIN pairs ON pairs.user_id = described.user_id AND pairs.movie_id = described.movie_id;

SET 'fold' = '0';
CACHE TABLE samples AS CALL fold_samples();
SET 'fold' = '1';
CACHE TABLE more AS CALL fold_samples();
CACHE TABLE samples AS SELECT * FROM samples UNION ALL SELECT * FROM more;
SET 'fold' = '2';
CACHE TABLE more AS CALL fold_samples();
CACHE TABLE samples AS SELECT * FROM samples UNION ALL SELECT * FROM more;
SET 'fold' = '3';
CACHE TABLE more AS CALL fold_samples();
CACHE TABLE samples AS SELECT * FROM samples UNION ALL SELECT * FROM more;
SET 'fold' = '4';
CACHE TABLE more AS CALL fold_samples();
CACHE TABLE samples AS SELECT * FROM samples UNION ALL SELECT * FROM more;

-- It has no window features: a sample's moment comes from its label, and would give it away.
CREATE MODEL watching (
  log_affinity DOUBLE, log_relative_affinity DOUBLE, log_pull_share DOUBLE, log_seeds DOUBLE, log_seed_fit DOUBLE,
  log_peer_share DOUBLE, log_raters DOUBLE, log_rated DOUBLE, log_era_overlap DOUBLE, log_band_rate DOUBLE,
  genre_lift DOUBLE, released_gap DOUBLE, watched INT
) WITH ('model' = 'tzrec.wide_and_deep', 'label_columns' = 'watched', 'embedding_dim' = '2', 'hidden_units' = '4');
TRAIN MODEL watching CHECKPOINT = 'v1' ON samples WHERE recalled
WITH ('num_epochs' = '6', 'batch_size' = '2048', 'dense_lr' = '0.003', 'num_workers' = '1');
EXPORT MODEL watching CHECKPOINT = 'v1';
CREATE SERVICE watching ON MODEL watching CHECKPOINT = 'v1_export';

CREATE MODEL liking (
  last_stars DOUBLE, last_3_stars DOUBLE, last_10_stars DOUBLE, earlier_ratings INT, movie_recent_stars DOUBLE,
  age INT, gender STRING, released INT, log_relative_affinity DOUBLE, log_pull_share DOUBLE, log_peer_share DOUBLE,
  log_raters DOUBLE, log_rated DOUBLE, genre_lift DOUBLE, released_gap DOUBLE, fame_gap DOUBLE,
  seed_surprise DOUBLE, peer_surprise DOUBLE, genre_surprise DOUBLE, movie_stars DOUBLE, movie_bias DOUBLE,
  user_stars DOUBLE, user_bias DOUBLE, liked_share DOUBLE, both_biases DOUBLE, liked BOOLEAN
) WITH (
  'model' = 'gbdt.lightgbm', 'label_columns' = 'liked', 'num_iterations' = '200', 'learning_rate' = '0.06',
  'num_leaves' = '15', 'min_data_in_leaf' = '200', 'feature_fraction' = '0.6', 'num_threads' = '1'
);
TRAIN MODEL liking CHECKPOINT = 'v1' ON samples WHERE watched = 1;
EXPORT MODEL liking CHECKPOINT = 'v1';
CREATE SERVICE liking ON MODEL liking CHECKPOINT = 'v1_export';

-- Requests get an index of all the training ratings.
CACHE TABLE known AS SELECT * FROM training;
CALL build_index(known);
