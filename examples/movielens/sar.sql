-- SAR, the item-to-item recommender, and its quality at 10. Both files are laid out like u.data.
--
--   examples/movielens/split.py ml-100k/u.data split
--   TRAIN_FILE=split/train.data TEST_FILE=split/test.data bin/sqlrec sql -f examples/movielens/sar.sql

DROP TABLE IF EXISTS sar_train;
CREATE TABLE sar_train (user_id BIGINT, item_id BIGINT, rating DOUBLE, rated_at BIGINT) WITH (
  'connector' = 'filesystem', 'path' = '${TRAIN_FILE}',
  'csv.header' = 'false', 'csv.field-delimiter' = '\t'
);
CACHE TABLE train AS SELECT * FROM sar_train;
DROP TABLE sar_train;

DROP TABLE IF EXISTS sar_test;
CREATE TABLE sar_test (user_id BIGINT, item_id BIGINT, rating DOUBLE, rated_at BIGINT) WITH (
  'connector' = 'filesystem', 'path' = '${TEST_FILE}',
  'csv.header' = 'false', 'csv.field-delimiter' = '\t'
);
CACHE TABLE truth AS SELECT user_id, item_id FROM sar_test;
DROP TABLE sar_test;

-- A rating loses half of its weight in 30 days. The order keeps the sums below in the processor's cache.
CACHE TABLE affinity AS
SELECT user_id, item_id, SUM(rating * POWER(0.5, (latest - rated_at) / (30 * 86400e0))) AS weight
FROM train CROSS JOIN (SELECT MAX(rated_at) AS latest FROM train)
GROUP BY user_id, item_id ORDER BY user_id;

CACHE TABLE raters AS SELECT item_id, COUNT(*) AS users FROM affinity GROUP BY item_id;

-- Jaccard's index: the users who rated both items, over those who rated either.
CACHE TABLE similarity AS
SELECT pair.seed, pair.item_id, CAST(pair.users AS DOUBLE) / (a.users + b.users - pair.users) AS jaccard
FROM (
  SELECT a.item_id AS seed, b.item_id, COUNT(*) AS users
  FROM affinity AS a JOIN affinity AS b ON a.user_id = b.user_id
  GROUP BY a.item_id, b.item_id
) AS pair
JOIN raters AS a ON a.item_id = pair.seed
JOIN raters AS b ON b.item_id = pair.item_id;

CACHE TABLE recommended AS
SELECT user_id, item_id
FROM (
  SELECT affinity.user_id, similarity.item_id, SUM(weight * jaccard) AS score
  FROM affinity JOIN similarity ON similarity.seed = affinity.item_id
  GROUP BY affinity.user_id, similarity.item_id
) AS scored
WHERE NOT EXISTS (
  SELECT 1 FROM affinity AS seen WHERE seen.user_id = scored.user_id AND seen.item_id = scored.item_id
)
QUALIFY ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY score DESC, item_id) <= 10
ORDER BY user_id, score DESC, item_id;

CACHE TABLE quality AS CALL ranking_metrics(recommended, truth, 'user_id', 'item_id', '10');
SELECT ndcg, `precision`, recall FROM quality;
