-- Recall from the index. These functions take one user in a request, and all users in training.

CREATE SQL FUNCTION rated_movies;
DEFINE INPUT TABLE viewers (user_id INT);
RETURN SELECT viewers.user_id, movie_id, surprise, fit
FROM viewers JOIN histories ON histories.user_id = viewers.user_id
CROSS JOIN UNNEST(movie_ids, surprises, fits) AS history (movie_id, surprise, fit);

-- How strongly a user's movies point to each of their neighbours. It serves recall and the ranker.
CREATE SQL FUNCTION movie_affinities;
DEFINE INPUT TABLE rated (user_id INT, movie_id INT, surprise FLOAT, fit FLOAT);

CACHE TABLE seeds AS SELECT DISTINCT movie_id FROM rated;
CACHE TABLE links AS
SELECT seeds.movie_id, neighbour_id, weight
FROM seeds JOIN neighbours ON neighbours.movie_id = seeds.movie_id
CROSS JOIN UNNEST(neighbour_ids, weights) AS link (neighbour_id, weight);

CACHE TABLE sums AS
SELECT user_id, neighbour_id AS movie_id, SUM(weight) AS affinity, COUNT(*) AS seeds,
       SUM(weight * fit) AS fit_sum, SUM(weight * surprise) AS surprise_sum
FROM rated JOIN links ON links.movie_id = rated.movie_id
GROUP BY user_id, neighbour_id;

RETURN SELECT * FROM sums
WHERE NOT EXISTS (SELECT 1 FROM rated WHERE rated.user_id = sums.user_id AND rated.movie_id = sums.movie_id);

CREATE SQL FUNCTION recall_similar;
DEFINE INPUT TABLE affinities (user_id INT, movie_id INT, affinity DOUBLE);
DEFINE INPUT TABLE seen (user_id INT, movie_id INT);
RETURN SELECT user_id, movie_id FROM affinities AS a
WHERE NOT EXISTS (SELECT 1 FROM seen WHERE seen.user_id = a.user_id AND seen.movie_id = a.movie_id)
QUALIFY ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY affinity DESC, movie_id) <= 60;

-- The most rated movies of the user's three favourite genres. A newcomer gets the overall chart.
CREATE SQL FUNCTION recall_genres;
DEFINE INPUT TABLE viewers (user_id INT);
DEFINE INPUT TABLE seen (user_id INT, movie_id INT);

CACHE TABLE wanted AS
SELECT viewers.user_id, genre
FROM viewers LEFT JOIN user_profiles ON user_profiles.user_id = viewers.user_id
CROSS JOIN UNNEST(COALESCE(favourite_genres, ARRAY['All'])) AS favourite (genre);

CACHE TABLE listed AS
SELECT user_id, wanted.genre, movie_id, place
FROM wanted JOIN charts ON charts.genre = wanted.genre
CROSS JOIN UNNEST(movie_ids) WITH ORDINALITY AS entry (movie_id, place);

RETURN SELECT user_id, movie_id FROM listed
WHERE NOT EXISTS (SELECT 1 FROM seen WHERE seen.user_id = listed.user_id AND seen.movie_id = listed.movie_id)
QUALIFY ROW_NUMBER() OVER (PARTITION BY user_id, genre ORDER BY place) <= IF(genre = 'All', 60, 8);
