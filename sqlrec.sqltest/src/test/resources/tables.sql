-- Stored tables that any case may read. A case that writes creates its own.

CREATE TABLE songs (id BIGINT, title STRING, genre STRING, plays INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'redis', 'url' = '${REDIS_URL}');
INSERT INTO songs VALUES (1, 'Alba', 'folk', 30), (2, 'Bruma', 'jazz', 10), (3, 'Cielo', 'folk', NULL);

-- Newest first, so the lists are a: 1 2 3, b: 4, c: 5 6.
CREATE TABLE played (who STRING, song BIGINT, PRIMARY KEY (who) NOT ENFORCED)
WITH ('connector' = 'redis', 'url' = '${REDIS_URL}', 'data-structure' = 'list');
INSERT INTO played VALUES ('a', 3), ('a', 2), ('a', 1), ('b', 4), ('c', 6), ('c', 5);

CREATE TABLE albums (id INT, genre STRING, price DOUBLE, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem');
INSERT INTO albums VALUES (1, 'folk', 9.5), (2, 'jazz', 12), (3, 'folk', 7), (4, NULL, NULL), (5, 'folk', 20);

CREATE TABLE unreachable (id BIGINT, genre STRING, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'redis', 'url' = '${STOPPED_URL}');
