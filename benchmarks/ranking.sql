-- 2,000 candidates with 50 features each, read from Redis on every request. run.py fills in the URL.

CREATE TABLE shoppers (
  user_id BIGINT, segment INT, keyword STRING, taste ARRAY<FLOAT>, PRIMARY KEY (user_id) NOT ENFORCED
) WITH ('connector' = 'redis', 'url' = '${REDIS_URL}', 'cache-ttl' = '0');

CREATE TABLE pools (segment INT, sku BIGINT, PRIMARY KEY (segment) NOT ENFORCED)
WITH ('connector' = 'redis', 'url' = '${REDIS_URL}', 'cache-ttl' = '0', 'data-structure' = 'list');

CREATE TABLE products (
  sku BIGINT, title STRING, brand STRING, shelf STRING, embedding ARRAY<FLOAT>,
  f01 DOUBLE, f02 DOUBLE, f03 DOUBLE, f04 DOUBLE, f05 DOUBLE, f06 DOUBLE,
  f07 DOUBLE, f08 DOUBLE, f09 DOUBLE, f10 DOUBLE, f11 DOUBLE, f12 DOUBLE,
  f13 DOUBLE, f14 DOUBLE, f15 DOUBLE, f16 DOUBLE, f17 DOUBLE, f18 DOUBLE,
  f19 DOUBLE, f20 DOUBLE, f21 DOUBLE, f22 DOUBLE, f23 DOUBLE, f24 DOUBLE,
  f25 DOUBLE, f26 DOUBLE, f27 DOUBLE, f28 DOUBLE, f29 DOUBLE, f30 DOUBLE,
  n01 INT, n02 INT, n03 INT, n04 INT, n05 INT, n06 INT,
  n07 INT, n08 INT, n09 INT, n10 INT, n11 INT, n12 INT,
  n13 INT, n14 INT, n15 INT, n16 INT,
  PRIMARY KEY (sku) NOT ENFORCED
) WITH ('connector' = 'redis', 'url' = '${REDIS_URL}', 'cache-ttl' = '0');

CREATE SQL FUNCTION ranking;
DEFINE INPUT TABLE request (user_id BIGINT);

CACHE TABLE shopper AS
SELECT segment, keyword, taste FROM request JOIN shoppers ON shoppers.user_id = request.user_id;

CACHE TABLE candidates AS
SELECT products.*, keyword, taste
FROM shopper JOIN pools ON pools.segment = shopper.segment JOIN products ON products.sku = pools.sku;

CACHE TABLE scored AS
SELECT sku, title, embedding, UPPER(brand) AS brand, split_index(shelf, '/', 0) AS department,
       0.1e0 * f01 + 0.2e0 * f02 + 0.3e0 * f03 + 0.4e0 * f04 + 0.5e0 * f05 + 0.6e0 * f06 +
       0.7e0 * f07 + 0.1e0 * f08 + 0.2e0 * f09 + 0.3e0 * f10 + 0.4e0 * f11 + 0.5e0 * f12 +
       0.6e0 * f13 + 0.7e0 * f14 + 0.1e0 * f15 + 0.2e0 * f16 + 0.3e0 * f17 + 0.4e0 * f18 +
       0.5e0 * f19 + 0.6e0 * f20 + 0.7e0 * f21 + 0.1e0 * f22 + 0.2e0 * f23 + 0.3e0 * f24 +
       0.4e0 * f25 + 0.5e0 * f26 + 0.6e0 * f27 + 0.7e0 * f28 + 0.1e0 * f29 + 0.2e0 * f30 +
       (1 * n01 + 2 * n02 + 3 * n03 + 4 * n04 + 5 * n05 + 1 * n06 +
        2 * n07 + 3 * n08 + 4 * n09 + 5 * n10 + 1 * n11 + 2 * n12 +
        3 * n13 + 4 * n14 + 5 * n15 + 1 * n16) / 10000e0 +
       2 * cosine(taste, embedding) +
       CASE WHEN POSITION(keyword IN LOWER(title)) > 0 THEN 1 ELSE 0 END AS score
FROM candidates WHERE title NOT LIKE '%refurbished%';

CACHE TABLE compared AS
SELECT sku, title, embedding, brand, department,
       score - AVG(score) OVER (PARTITION BY department) AS lift,
       ROW_NUMBER() OVER (PARTITION BY brand ORDER BY score DESC, sku) AS place
FROM scored;

CACHE TABLE shortlist AS SELECT * FROM compared WHERE place <= 3 ORDER BY lift DESC, sku;

CACHE TABLE varied AS CALL dpp_diversity(shortlist, 'embedding', 'lift', '0.3', '20');

RETURN SELECT sku, concat(brand, ': ', SUBSTRING(title FROM 1 FOR 12)) AS label, lift FROM varied;

CREATE API ranking WITH ranking;
