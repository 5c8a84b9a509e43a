-- MovieLens 100K as GroupLens ships it: tabs and pipes, no header, Latin-1.

CREATE TABLE rating_file (user_id INT, movie_id INT, stars INT, seconds BIGINT) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/u.data',
  'csv.header' = 'false', 'csv.field-delimiter' = '\t', 'csv.skip-lines' = '${COMMENT_LINES}'
);

-- The columns g0 to g18 are 1 where the movie is of the genre with that number.
CREATE TABLE movie_file (
  movie_id INT, title STRING, released STRING, video_released STRING, url STRING,
  g0 INT, g1 INT, g2 INT, g3 INT, g4 INT, g5 INT, g6 INT, g7 INT, g8 INT, g9 INT,
  g10 INT, g11 INT, g12 INT, g13 INT, g14 INT, g15 INT, g16 INT, g17 INT, g18 INT
) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/u.item',
  'csv.header' = 'false', 'csv.field-delimiter' = '|', 'csv.charset' = 'ISO-8859-1'
);

CREATE TABLE genre_file (genre STRING, genre_id INT) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/u.genre',
  'csv.header' = 'false', 'csv.field-delimiter' = '|'
);

CREATE TABLE user_file (user_id INT, age INT, gender STRING, occupation STRING, zip STRING) WITH (
  'connector' = 'filesystem', 'path' = '${MOVIELENS_DIR}/u.user',
  'csv.header' = 'false', 'csv.field-delimiter' = '|'
);

INSERT INTO movies
SELECT movie_id, title, CAST(regexp_extract(title, '\((\d{4})\)', 1) AS INT), ARRAY_AGG(genre ORDER BY genre)
FROM movie_file CROSS JOIN genre_file
WHERE ARRAY[g0, g1, g2, g3, g4, g5, g6, g7, g8, g9, g10, g11, g12, g13, g14, g15, g16, g17, g18][genre_id + 1] = 1
GROUP BY movie_id, title;

INSERT INTO users SELECT user_id, age, gender, occupation FROM user_file;
