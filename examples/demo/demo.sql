-- A recommendation API in four steps: recall, exposure filter, ranking and diversity.
-- `bin/sqlrec demo` runs this file, with DEMO_DIR set to this folder. The catalogue is made up.

CREATE TABLE demo_user_interest_category (
  user_id BIGINT, category STRING, strength INT, PRIMARY KEY (user_id) NOT ENFORCED
) WITH ('connector' = 'filesystem', 'path' = '${DEMO_DIR}/user_interest_category.csv');

CREATE TABLE demo_category_hot_item (
  category STRING, item_id BIGINT, title STRING, heat INT, PRIMARY KEY (category) NOT ENFORCED
) WITH ('connector' = 'filesystem', 'path' = '${DEMO_DIR}/category_hot_item.csv');

-- With no path and no key, this table starts empty and every insert appends. Reading it is a full
-- scan; for real traffic, make it a Redis list with the key user_id.
CREATE TABLE demo_exposure_item (user_id BIGINT, item_id BIGINT, shown_at BIGINT)
WITH ('connector' = 'filesystem');

CREATE OR REPLACE SQL FUNCTION demo_rec;
DEFINE INPUT TABLE user_info (user_id BIGINT);

-- Recall: the hot items of each category that the user likes.
CACHE TABLE interests AS
SELECT liked.category, liked.strength
FROM user_info JOIN demo_user_interest_category liked ON liked.user_id = user_info.user_id;

CACHE TABLE recalled AS
SELECT hot.item_id, hot.title, hot.category, hot.heat, interests.strength
FROM interests JOIN demo_category_hot_item hot ON hot.category = interests.category LIMIT 300;

-- Exposure filter: drop what the user was shown in the last ten minutes.
CACHE TABLE seen AS
SELECT shown.item_id
FROM user_info JOIN demo_exposure_item shown ON shown.user_id = user_info.user_id
WHERE shown.shown_at > CAST(CURRENT_TIMESTAMP AS BIGINT) - 600000;

CACHE TABLE fresh AS CALL dedup(recalled, seen, 'item_id', 'item_id');

-- Ranking: an item's heat, plus how much the user likes its category.
CACHE TABLE ranked AS
SELECT item_id, title, category, heat + 10 * strength AS score FROM fresh ORDER BY score DESC, item_id;

-- Diversity: five items, with no category twice in any three in a row.
CACHE TABLE page AS CALL window_diversify(ranked, 'category', '3', '1', '5');

-- The page is recorded before it is returned, so the next one cannot repeat it.
INSERT INTO demo_exposure_item
SELECT user_info.user_id, page.item_id, CAST(CURRENT_TIMESTAMP AS BIGINT) FROM user_info JOIN page ON 1 = 1;

RETURN page;

CREATE OR REPLACE API demo_rec WITH demo_rec;
