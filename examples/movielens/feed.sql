-- The request path: ten movies for one user.

DEPLOY recent_exposures OPTIONS(SYNC=true)
SELECT user_id, ARRAY_AGG(movie_id) OVER last_day AS movie_ids FROM exposures
WINDOW last_day AS (PARTITION BY user_id ORDER BY shown_at
  ROWS_RANGE BETWEEN 1d PRECEDING AND CURRENT ROW EXCLUDE CURRENT_ROW);

-- The movies that the user has neither rated nor been shown, the best first.
CREATE SQL FUNCTION rank_movies;
DEFINE INPUT TABLE viewer (user_id INT);
ASSERT SELECT COUNT(*) = 1 AND COUNT(user_id) = 1 AS has_one_user FROM viewer;

CACHE TABLE visit AS
SELECT user_id, CAST(NULL AS INT) AS movie_id, CAST(CURRENT_TIMESTAMP AS BIGINT) AS shown_at FROM viewer;

-- Exposure filter. Each source applies it before its cut, so that later pages are full too.
CACHE TABLE rated AS CALL rated_movies(viewer);
CACHE TABLE shown AS CALL recent_exposures(visit);
CACHE TABLE seen AS
SELECT user_id, movie_id FROM rated
UNION ALL SELECT user_id, movie_id FROM shown CROSS JOIN UNNEST(movie_ids) AS exposure (movie_id);

CACHE TABLE affinities AS CALL movie_affinities(rated);
CACHE TABLE by_movie AS CALL recall_similar(affinities, seen);
CACHE TABLE by_genre AS CALL recall_genres(viewer, seen);
CACHE TABLE by_towers AS CALL recall_towers(viewer, seen);
CACHE TABLE recalled AS SELECT * FROM by_movie UNION SELECT * FROM by_genre UNION SELECT * FROM by_towers;

CACHE TABLE pairs AS SELECT recalled.*, shown_at AS asked_at FROM recalled JOIN visit ON 1 = 1;
CACHE TABLE described AS CALL describe_pairs(pairs, affinities);
CACHE TABLE scored AS CALL call_service('watching', described);
CACHE TABLE scored AS CALL call_service('liking', scored);

-- The second model's output is probs0. The variable like_weight trades watching for liking.
RETURN SELECT movie_id, title, genres,
              probs * POWER(probs0, CAST(get_or_default('like_weight', '0.1') AS DOUBLE)) AS score
FROM scored ORDER BY score DESC, movie_id;

CREATE SQL FUNCTION feed;
DEFINE INPUT TABLE viewer (user_id INT);
CACHE TABLE ranked AS CALL rank_movies(viewer);

-- Diversity: among the best 15, no genre more than three times in four movies running.
CACHE TABLE best AS SELECT * FROM ranked LIMIT 15;
CACHE TABLE page AS CALL window_diversify(best, 'genres', '4', '3', '10');

-- The page is logged before it is returned, so the next one cannot repeat it.
INSERT INTO exposures SELECT user_id, movie_id, CAST(CURRENT_TIMESTAMP AS BIGINT) FROM viewer JOIN page ON 1 = 1;
RETURN page;

CREATE API feed WITH feed;
