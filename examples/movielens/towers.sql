-- Two-tower recall. The towers learn from all the training ratings, so they are no source of the
-- ranker's samples or features: there they would know the answers.

CREATE MODEL towers (
  user_id INT, age DOUBLE, gender STRING, occupation STRING, movie_id INT, released DOUBLE, genres ARRAY<STRING>
) WITH (
  'model' = 'tzrec.dssm', 'label_columns' = 'stars', 'item_features' = 'movie_id,released,genres',
  'num_buckets' = '8192', 'embedding_dim' = '32', 'user_hidden_units' = '64', 'item_hidden_units' = '64',
  'output_dim' = '32'
);

TRAIN MODEL towers CHECKPOINT = 'v1'
ON (SELECT * FROM training JOIN users USING (user_id) JOIN movies USING (movie_id))
WITH ('num_epochs' = '5', 'batch_size' = '512', 'sparse_lr' = '0.05', 'dense_lr' = '0.003', 'num_workers' = '1');
EXPORT MODEL towers CHECKPOINT = 'v1';
CREATE SERVICE user_tower ON MODEL towers CHECKPOINT = 'v1_export/user';
CREATE SERVICE movie_tower ON MODEL towers CHECKPOINT = 'v1_export/item';

CREATE TABLE movie_vectors (movie_id INT, embedding ARRAY<FLOAT>, PRIMARY KEY (movie_id) NOT ENFORCED)
WITH ('vector.column' = 'embedding');

-- A movie with few ratings has a vector that is mostly noise.
CACHE TABLE learnt AS SELECT movies.* FROM movies JOIN movie_profiles USING (movie_id) WHERE raters >= 20;
CACHE TABLE embedded AS CALL call_service('movie_tower', learnt);
INSERT INTO movie_vectors SELECT movie_id, item_tower_emb FROM embedded;

CREATE SQL FUNCTION recall_towers;
DEFINE INPUT TABLE viewer (user_id INT);
DEFINE INPUT TABLE seen (movie_id INT);
CACHE TABLE person AS SELECT users.* FROM viewer JOIN users ON users.user_id = viewer.user_id;
CACHE TABLE embedded AS CALL call_service('user_tower', person);
RETURN SELECT user_id, movie_id FROM embedded JOIN movie_vectors ON 1 = 1
WHERE movie_id NOT IN (SELECT movie_id FROM seen)
ORDER BY ip(user_tower_emb, embedding) DESC LIMIT 20;
