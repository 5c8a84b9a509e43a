-- Scores the pipeline on the held-out ratings.

-- A request holds a user's id and nothing else. REPLAY writes nothing, so it logs no exposure.
CACHE TABLE truth AS SELECT * FROM held_out;
CACHE TABLE requests AS SELECT DISTINCT user_id FROM truth ORDER BY user_id;
CACHE TABLE pages AS CALL feed(requests) REPLAY;
ASSERT SELECT NOT BOOL_OR(replay_degraded) AS every_source_answered FROM pages;
CACHE TABLE ranked AS CALL rank_movies(requests) REPLAY;

-- A baseline: the most rated movies that the user has not rated.
CREATE SQL FUNCTION most_rated;
DEFINE INPUT TABLE viewer (user_id INT);
CACHE TABLE rated AS CALL rated_movies(viewer);
RETURN SELECT movie_id FROM charts CROSS JOIN UNNEST(movie_ids) WITH ORDINALITY AS entry (movie_id, place)
WHERE genre = 'All' AND movie_id NOT IN (SELECT movie_id FROM rated) ORDER BY place LIMIT 10;

CACHE TABLE popular AS CALL most_rated(requests) REPLAY;

CREATE SQL FUNCTION measure;
DEFINE INPUT TABLE lists (user_id INT, movie_id INT);
CACHE TABLE truth AS SELECT user_id, movie_id FROM held_out;
CACHE TABLE all_movies AS SELECT movie_id FROM movies;
CACHE TABLE metrics AS CALL ranking_metrics(lists, truth, 'user_id', 'movie_id', '10');
CACHE TABLE reach AS CALL catalog_coverage(lists, all_movies, 'user_id', 'movie_id', '10');
RETURN SELECT users, ROUND(ndcg, 4) AS ndcg, ROUND(`precision`, 4) AS `precision`, ROUND(recall, 4) AS recall,
              ROUND(`map`, 4) AS `map`, ROUND(coverage, 4) AS coverage
FROM metrics, reach;

CACHE TABLE of_popular AS CALL measure(popular);
CACHE TABLE of_ranked AS CALL measure(ranked);
CACHE TABLE of_pages AS CALL measure(pages);

-- Whether a held-out rating has four stars or more. The features get its user, movie and moment.
CREATE SQL FUNCTION predict_likes;
DEFINE INPUT TABLE pairs (user_id INT, movie_id INT, asked_at BIGINT);
CACHE TABLE viewer AS SELECT DISTINCT user_id FROM pairs;
CACHE TABLE rated AS CALL rated_movies(viewer);
CACHE TABLE affinities AS CALL movie_affinities(rated);
CACHE TABLE described AS CALL describe_pairs(pairs, affinities);
CACHE TABLE scored AS CALL call_service('liking', described);
RETURN SELECT movie_id, probs FROM scored;

CACHE TABLE questions AS SELECT user_id, movie_id, asked_at FROM truth;
CACHE TABLE answers AS CALL predict_likes(questions) REPLAY BY user_id;

SELECT 'most_rated' AS lists, * FROM of_popular
UNION ALL SELECT 'rank_movies', * FROM of_ranked
UNION ALL SELECT 'feed', * FROM of_pages;

SELECT COUNT(*) AS ratings, ROUND(auc(stars >= 4, probs), 4) AS auc, ROUND(log_loss(stars >= 4, probs), 4) AS log_loss
FROM answers JOIN truth USING (user_id, movie_id);
