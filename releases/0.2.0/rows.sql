-- What only the data folder was given.
CREATE TABLE every_type (
  id INT, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, single FLOAT, wide DOUBLE,
  exact DECIMAL(20, 4), words STRING, raw BYTES, born DATE, opens TIME(3), seen TIMESTAMP(3),
  tags ARRAY<STRING>, counts MAP<STRING, INT>, place ROW<city STRING, zip INT>,
  PRIMARY KEY (id) NOT ENFORCED);
INSERT INTO every_type VALUES (
  1, TRUE, -128, 32767, 9223372036854775807, 0.1, 1e-300,
  1234567890123456.7891, 'é "\ 😀', X'00FF', DATE '1969-12-31', TIME '23:59:59.999',
  TIMESTAMP '2026-03-01 09:30:00.123', ARRAY['a', NULL], MAP['k', 1], ROW('Oslo', 150));
INSERT INTO every_type (id) VALUES (2), (3);
DELETE FROM every_type WHERE id = 3;

CREATE TABLE notes (author STRING, note STRING, PRIMARY KEY (author) NOT ENFORCED);
INSERT INTO notes VALUES ('ann', 'old'), ('bo', 'kept'), ('ann', 'new');

CREATE TABLE docs (id BIGINT, vec ARRAY<FLOAT>, PRIMARY KEY (id) NOT ENFORCED)
WITH ('vector.column' = 'vec');
INSERT INTO docs VALUES (1, ARRAY[4, 0]), (2, ARRAY[3, 1]), (3, ARRAY[0, 5]);

CREATE TABLE clicks (user_id BIGINT, price DOUBLE, ts TIMESTAMP,
  INDEX(KEY=user_id, TS=ts, TTL=100, TTL_TYPE=latest));
INSERT INTO clicks VALUES
  (1, 4.0, TIMESTAMP '2026-03-01 09:30:00'),
  (1, 6.0, TIMESTAMP '2026-03-01 08:00:00'),
  (1, 9.0, TIMESTAMP '2026-03-01 09:40:00'),
  (2, 5.0, TIMESTAMP '2026-03-01 09:45:00');
UPDATE clicks SET price = 8.0 WHERE price = 9.0;
DEPLOY spending
SELECT sum(price) OVER w AS last_hour FROM clicks
WINDOW w AS (PARTITION BY user_id ORDER BY ts ROWS_RANGE BETWEEN 1h PRECEDING AND CURRENT ROW);

SET @@execute_mode = 'offline';
SET @@sync_job = true;
INSERT INTO clicks VALUES (7, 1.5, TIMESTAMP '2025-01-01 00:00:00'), (7, 2.5, TIMESTAMP '2025-01-02 00:00:00');
