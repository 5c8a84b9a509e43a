-- The request path: ten movies that a user has not rated. Every read is a key lookup.

CREATE SQL FUNCTION recommend_movies;
DEFINE INPUT TABLE viewer (user_id INT);

CACHE TABLE rated AS
SELECT movie_id, stars FROM viewer JOIN ratings ON ratings.user_id = viewer.user_id;

CACHE TABLE favourites AS
SELECT genre, COUNT(*) AS likes
FROM rated JOIN movie_genres ON movie_genres.movie_id = rated.movie_id
CROSS JOIN UNNEST(genres) AS tag (genre)
WHERE stars >= 4
GROUP BY genre ORDER BY likes DESC, genre LIMIT 3;

-- Recall from the user's three favourite genres. The overall chart serves a newcomer too.
CACHE TABLE wanted AS SELECT genre, likes FROM favourites UNION ALL SELECT 'All', 0;

CACHE TABLE unrated AS
SELECT movie_id, wanted.genre, likes,
       ROW_NUMBER() OVER (PARTITION BY wanted.genre ORDER BY place) AS turn
FROM wanted JOIN charts ON charts.genre = wanted.genre
CROSS JOIN UNNEST(movie_ids) WITH ORDINALITY AS entry (movie_id, place)
WHERE movie_id NOT IN (SELECT movie_id FROM rated);

-- The charts take turns, and a movie that is in several counts for the first.
CACHE TABLE page AS
SELECT movie_id, genre FROM unrated
QUALIFY ROW_NUMBER() OVER (PARTITION BY movie_id ORDER BY turn, likes DESC, genre) = 1
ORDER BY turn, likes DESC, genre LIMIT 10;

RETURN SELECT page.movie_id, title, genre AS chart FROM page JOIN movies ON movies.movie_id = page.movie_id;

CREATE API movies WITH recommend_movies;
