-- The stored tables. None names a connector, so all are files in the data folder.

-- What the files hold. A split puts each rating in training or in held_out, or in neither.

CREATE TABLE movies (
  movie_id INT, title STRING, released INT, genres ARRAY<STRING>, PRIMARY KEY (movie_id) NOT ENFORCED
);

CREATE TABLE users (
  user_id INT, age INT, gender STRING, occupation STRING, PRIMARY KEY (user_id) NOT ENFORCED
);

-- Times are milliseconds. asked_at is the moment as of which a rating is predicted.
CREATE TABLE training (user_id INT, movie_id INT, stars INT, rated_at BIGINT, asked_at BIGINT, fold INT);

-- Only evaluate.sql reads this one.
CREATE TABLE held_out (user_id INT, movie_id INT, stars INT, asked_at BIGINT);

-- Events, which deployments read through their indexes.

CREATE TABLE ratings (user_id INT, movie_id INT, stars INT, rated_at BIGINT, INDEX(KEY=user_id, TS=rated_at));

CREATE TABLE exposures (user_id INT, movie_id INT, shown_at BIGINT, INDEX(KEY=user_id, TS=shown_at, TTL=1d));

-- What build_index works out. A request reads these by key. Arrays in one row run in step.

CREATE TABLE neighbours (
  movie_id INT, neighbour_ids ARRAY<INT>, weights ARRAY<FLOAT>, PRIMARY KEY (movie_id) NOT ENFORCED
);

CREATE TABLE peers (
  user_id INT, peer_ids ARRAY<INT>, weights ARRAY<FLOAT>, PRIMARY KEY (user_id) NOT ENFORCED
);

CREATE TABLE histories (
  user_id INT, movie_ids ARRAY<INT>, surprises ARRAY<FLOAT>, fits ARRAY<FLOAT>,
  PRIMARY KEY (user_id) NOT ENFORCED
);

CREATE TABLE charts (genre STRING, movie_ids ARRAY<INT>, PRIMARY KEY (genre) NOT ENFORCED);

CREATE TABLE movie_profiles (
  movie_id INT, raters INT, mean_stars DOUBLE, bias DOUBLE, pull DOUBLE, band INT,
  genre_shares ARRAY<FLOAT>, era_shares ARRAY<FLOAT>, PRIMARY KEY (movie_id) NOT ENFORCED
);

CREATE TABLE user_profiles (
  user_id INT, rated INT, mean_stars DOUBLE, bias DOUBLE, liked_share DOUBLE, mean_released DOUBLE,
  mean_fame DOUBLE, favourite_genres ARRAY<STRING>, genre_lifts ARRAY<FLOAT>, genre_surprises ARRAY<FLOAT>,
  era_shares ARRAY<FLOAT>, band_shares MAP<INT, DOUBLE>, PRIMARY KEY (user_id) NOT ENFORCED
);
