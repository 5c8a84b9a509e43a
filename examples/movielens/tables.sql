-- The files of MovieLens-100K as GroupLens ships them. A key only says what rows are looked up by.

CREATE TABLE ratings (
  user_id INT, movie_id INT, stars INT, rated_at BIGINT, PRIMARY KEY (user_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/u.data',
  'csv.header' = 'false', 'csv.field-delimiter' = '\t'
);

-- The columns g0 to g18 are 1 where the movie is of the genre with that number.
CREATE TABLE movies (
  movie_id INT, title STRING, released STRING, video_released STRING, url STRING,
  g0 INT, g1 INT, g2 INT, g3 INT, g4 INT, g5 INT, g6 INT, g7 INT, g8 INT, g9 INT,
  g10 INT, g11 INT, g12 INT, g13 INT, g14 INT, g15 INT, g16 INT, g17 INT, g18 INT,
  PRIMARY KEY (movie_id) NOT ENFORCED
) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/u.item',
  'csv.header' = 'false', 'csv.field-delimiter' = '|', 'csv.charset' = 'ISO-8859-1'
);

CREATE TABLE genres (genre STRING, genre_id INT) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/u.genre',
  'csv.header' = 'false', 'csv.field-delimiter' = '|'
);

-- These two are held in memory, and build_charts fills them.

CREATE TABLE movie_genres (movie_id INT, genres ARRAY<STRING>, PRIMARY KEY (movie_id) NOT ENFORCED)
WITH ('connector' = 'filesystem');

CREATE TABLE charts (genre STRING, movie_ids ARRAY<INT>, PRIMARY KEY (genre) NOT ENFORCED)
WITH ('connector' = 'filesystem');
