-- MovieLens 1M as GroupLens ships it: two colons between fields, no header, Latin-1.

CREATE TABLE rating_file (user_id INT, movie_id INT, stars INT, seconds BIGINT) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/ratings.dat',
  'csv.header' = 'false', 'csv.field-delimiter' = '::', 'csv.skip-lines' = '${COMMENT_LINES}'
);

CREATE TABLE movie_file (movie_id INT, title STRING, genres STRING) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/movies.dat',
  'csv.header' = 'false', 'csv.field-delimiter' = '::', 'csv.quote-character' = '', 'csv.charset' = 'ISO-8859-1'
);

CREATE TABLE user_file (user_id INT, gender STRING, age INT, occupation STRING, zip STRING) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/users.dat',
  'csv.header' = 'false', 'csv.field-delimiter' = '::'
);

INSERT INTO movies
SELECT movie_id, title, CAST(regexp_extract(title, '\((\d{4})\)', 1) AS INT), split(genres, '|') FROM movie_file;

INSERT INTO users SELECT user_id, age, gender, occupation FROM user_file;
