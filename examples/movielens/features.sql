-- The ranker's inputs. Training and requests call the same function, so they cannot drift apart.

-- Point in time: a window holds only ratings from before the moment asked about.
DEPLOY recent_ratings OPTIONS(SYNC=true)
SELECT user_id, movie_id,
       AVG(stars) OVER last_1 AS last_stars, AVG(stars) OVER last_3 AS last_3_stars,
       AVG(stars) OVER last_10 AS last_10_stars, COUNT(stars) OVER last_10 AS earlier_ratings,
       AVG(stars) OVER movie_20 AS movie_recent_stars
FROM ratings
WINDOW last_1 AS (PARTITION BY user_id ORDER BY rated_at
         ROWS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE CURRENT_TIME EXCLUDE CURRENT_ROW),
       last_3 AS (PARTITION BY user_id ORDER BY rated_at
         ROWS BETWEEN 3 PRECEDING AND CURRENT ROW EXCLUDE CURRENT_TIME EXCLUDE CURRENT_ROW),
       last_10 AS (PARTITION BY user_id ORDER BY rated_at
         ROWS BETWEEN 10 PRECEDING AND CURRENT ROW EXCLUDE CURRENT_TIME EXCLUDE CURRENT_ROW),
       movie_20 AS (PARTITION BY movie_id ORDER BY rated_at
         ROWS BETWEEN 20 PRECEDING AND CURRENT ROW EXCLUDE CURRENT_TIME EXCLUDE CURRENT_ROW);

-- A row of features for each pair. What is unknown, as for a new user, is NULL.
CREATE SQL FUNCTION describe_pairs;
DEFINE INPUT TABLE pairs (user_id INT, movie_id INT, asked_at BIGINT);
DEFINE INPUT TABLE affinities (
  user_id INT, movie_id INT, affinity DOUBLE, seeds BIGINT, fit_sum DOUBLE, surprise_sum DOUBLE
);

CACHE TABLE moments AS SELECT user_id, movie_id, CAST(NULL AS INT) AS stars, asked_at AS rated_at FROM pairs;
CACHE TABLE recent AS CALL recent_ratings(moments);

CACHE TABLE viewers AS SELECT DISTINCT user_id FROM pairs;
CACHE TABLE circle AS
SELECT viewers.user_id, peer_id, weight
FROM viewers JOIN peers ON peers.user_id = viewers.user_id
CROSS JOIN UNNEST(peer_ids, weights) AS peer (peer_id, weight);
CACHE TABLE voters AS SELECT DISTINCT peer_id AS user_id FROM circle;
CACHE TABLE ballots AS CALL rated_movies(voters);
CACHE TABLE votes AS
SELECT circle.user_id, ballots.movie_id, SUM(weight) AS peer_share, SUM(weight * surprise) AS surprise_sum
FROM circle JOIN ballots ON ballots.user_id = peer_id
JOIN pairs ON pairs.user_id = circle.user_id AND pairs.movie_id = ballots.movie_id
GROUP BY circle.user_id, ballots.movie_id;

CACHE TABLE best AS SELECT user_id, MAX(affinity) AS affinity FROM affinities GROUP BY user_id;

-- Counts and shares go in as logarithms, since their effects multiply.
RETURN SELECT recent.*, title, genres, age, gender, released,
  LN(COALESCE(a.affinity, 0.003)) AS log_affinity,
  LN(COALESCE(a.affinity / best.affinity, 0.05)) AS log_relative_affinity,
  LN(COALESCE(a.affinity / m.pull, 0.005)) AS log_pull_share,
  LN(COALESCE(seeds, 0) + 1) AS log_seeds,
  LN(fit_sum / a.affinity + 0.001) AS log_seed_fit,
  LN(COALESCE(peer_share, 0) + 0.03) AS log_peer_share,
  LN(m.raters + 1) AS log_raters,
  LN(u.rated) AS log_rated,
  LN(ip(u.era_shares, m.era_shares) + 0.003) AS log_era_overlap,
  LN(COALESCE(band_shares[band], 0) * m.raters + 0.02) AS log_band_rate,
  ip(genre_lifts, genre_shares) AS genre_lift,
  ABS(released - mean_released) AS released_gap,
  LN(m.raters + 1) - mean_fame AS fame_gap,
  a.surprise_sum / (a.affinity + 0.01) AS seed_surprise,
  votes.surprise_sum / (peer_share + 0.05) AS peer_surprise,
  ip(genre_surprises, genre_shares) AS genre_surprise,
  m.mean_stars AS movie_stars, m.bias AS movie_bias,
  u.mean_stars AS user_stars, u.bias AS user_bias, liked_share, m.bias + u.bias AS both_biases
FROM recent
JOIN movies ON movies.movie_id = recent.movie_id
JOIN movie_profiles AS m ON m.movie_id = recent.movie_id
LEFT JOIN users ON users.user_id = recent.user_id
LEFT JOIN user_profiles AS u ON u.user_id = recent.user_id
LEFT JOIN affinities AS a ON a.user_id = recent.user_id AND a.movie_id = recent.movie_id
LEFT JOIN votes ON votes.user_id = recent.user_id AND votes.movie_id = recent.movie_id
LEFT JOIN best ON best.user_id = recent.user_id;
