-- Criteo's layout: tabs, no header, and an empty cell for a missing value.
CREATE TABLE impressions (
  clicked INT,
  i1 BIGINT, i2 BIGINT, i3 BIGINT, i4 BIGINT, i5 BIGINT, i6 BIGINT, i7 BIGINT,
  i8 BIGINT, i9 BIGINT, i10 BIGINT, i11 BIGINT, i12 BIGINT, i13 BIGINT,
  c1 STRING, c2 STRING, c3 STRING, c4 STRING, c5 STRING, c6 STRING, c7 STRING, c8 STRING, c9 STRING,
  c10 STRING, c11 STRING, c12 STRING, c13 STRING, c14 STRING, c15 STRING, c16 STRING, c17 STRING, c18 STRING,
  c19 STRING, c20 STRING, c21 STRING, c22 STRING, c23 STRING, c24 STRING, c25 STRING, c26 STRING
) WITH (
  'connector' = 'filesystem', 'path' = '${CRITEO_PATH}',
  'csv.field-delimiter' = '\t', 'csv.header' = 'false'
);

-- An offline job streams the file and stops at the limit, where an online query would load all of it.
SET @@execute_mode = 'offline';
SET @@sync_job = true;
SELECT COUNT(*) AS impressions, COUNT(*) FILTER (WHERE clicked IN (0, 1)) AS labelled
FROM (SELECT clicked FROM impressions LIMIT ${CRITEO_ROWS});
