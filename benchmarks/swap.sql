-- A short request, so that any pause shows: 100 candidates, a Java function, and a write.
CREATE TABLE recalls (user_id BIGINT, item_id BIGINT, PRIMARY KEY (user_id) NOT ENFORCED)
WITH ('connector' = 'redis', 'url' = '${REDIS_URL}', 'data-structure' = 'list');

CREATE TABLE items (item_id BIGINT, score DOUBLE, PRIMARY KEY (item_id) NOT ENFORCED)
WITH ('connector' = 'redis', 'url' = '${REDIS_URL}');

CREATE TABLE visits (user_id BIGINT, shown BIGINT, PRIMARY KEY (user_id) NOT ENFORCED)
WITH ('connector' = 'redis', 'url' = '${REDIS_URL}');

CREATE FUNCTION boost AS 'Boost';

CREATE SQL FUNCTION boosted;
DEFINE INPUT TABLE request (user_id BIGINT);
CACHE TABLE page AS
SELECT request.user_id, items.item_id, boost(score, items.item_id) AS boosted
FROM request
JOIN recalls ON recalls.user_id = request.user_id
JOIN items ON items.item_id = recalls.item_id
ORDER BY boosted DESC LIMIT 10;
ASSERT SELECT COUNT(*) = 10 FROM page;
INSERT INTO visits SELECT user_id, item_id FROM page LIMIT 1;
RETURN page;

CREATE API boosted WITH boosted;
