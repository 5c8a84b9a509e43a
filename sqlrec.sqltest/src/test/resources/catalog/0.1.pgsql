-- A database in the layout of SQLRec 0.1.x, with re-printed DDL and escaped JSON.
CREATE TABLE sql_function (name VARCHAR(255) PRIMARY KEY, sql_list TEXT NOT NULL,
  created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL);
CREATE TABLE sql_api (name VARCHAR(255) PRIMARY KEY, function_name VARCHAR(255) NOT NULL,
  created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL);
CREATE TABLE model (name VARCHAR(255) PRIMARY KEY, ddl TEXT NOT NULL,
  created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL);
CREATE TABLE checkpoint (model_name VARCHAR(255), checkpoint_name VARCHAR(255), model_ddl TEXT NOT NULL,
  ddl TEXT NOT NULL, yaml TEXT NOT NULL, checkpoint_type VARCHAR(255) NOT NULL, status VARCHAR(255) NOT NULL,
  created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL, PRIMARY KEY (model_name, checkpoint_name));
CREATE TABLE service (name VARCHAR(255) PRIMARY KEY, model_name VARCHAR(255) NOT NULL, model_ddl TEXT NOT NULL,
  checkpoint_name VARCHAR(255), ddl TEXT NOT NULL, yaml TEXT NOT NULL, url VARCHAR(1024) NOT NULL,
  created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL);

INSERT INTO model VALUES
('ctr', $$CREATE MODEL `ctr` (
  `x` INTEGER,
  `tags` ARRAY< STRING >
) WITH (
  'model' = 'external',
  'output_columns' = 'y:DOUBLE',
  'MODEL_PATH' = 'MODELS/user/sqlrec/models/ctr'
)$$, 1, 2),
('rank', $$CREATE MODEL `rank` (
  `x` DOUBLE,
  `emb` ARRAY< FLOAT >
) WITH (
  'model' = 'test.scale',
  'label_columns' = 'label',
  'MODEL_PATH' = 'MODELS/user/sqlrec/models/rank'
)$$, 1, 2);

INSERT INTO checkpoint
SELECT 'rank', made.name, model.ddl, made.ddl, E'---\napiVersion: "batch/v1"\nkind: "Job"\n', type, status, 3, 4
FROM model, (VALUES
  ('v1', $$TRAIN MODEL `rank` CHECKPOINT = 'v1' ON `views`
WHERE `dt` = '2024-01-01'$$, 'origin', 'succeeded'),
  ('v1_export', $$EXPORT MODEL `rank` CHECKPOINT = 'v1' ON `views`$$, 'export', 'succeeded'),
  ('v2', $$TRAIN MODEL `rank` CHECKPOINT = 'v2' ON `views` FROM 'v1'$$, 'origin', 'failed'),
  ('odd', '', 'origin', 'no status')
) AS made (name, ddl, type, status)
WHERE model.name = 'rank';

INSERT INTO service
SELECT 'ctr_scores', name, ddl, NULL, $$CREATE SERVICE `ctr_scores` ON MODEL `ctr` WITH (
  'url' = 'SCORER'
)$$, '', 'SCORER', 5, 6 FROM model WHERE name = 'ctr'
UNION ALL
SELECT 'rank_scores', name, ddl, 'v1_export',
  $$CREATE SERVICE `rank_scores` ON MODEL `rank` CHECKPOINT = 'v1_export'$$,
  E'---\napiVersion: "apps/v1"\nkind: "Deployment"\n', 'SCORER', 5, 6 FROM model WHERE name = 'rank';

INSERT INTO sql_function VALUES
('candidates', $$["-- it\u0027s the recall; keep it small\ncreate or replace sql function Candidates",
  "cache table t as select x from (values (1), (2), (3)) as v (x) where x \u003e 1 and x \u003c\u003e 3 and \u0027茶\u0027 \u003d \u0027\u8336\u0027 -- only 2",
  "/* done */ return t;"]$$, 7, 8),
('feed', $$["create sql function feed", "cache table items as call candidates()",
  "cache table ranked as call call_service(\u0027rank_scores\u0027, items)",
  "cache table best as select x from ranked where y \u003e 0",
  "cache table scored as call call_service(\u0027ctr_scores\u0027, best)", "return scored"]$$, 7, 8),
('unknown_table', '["create sql function unknown_table", "cache table t as select * from gone", "return t"]', 7, 8),
('no_sql', '["create sql function no_sql", "select ''unclosed", "return"]', 7, 8),
('no_json', '["create sql function no_json", ', 7, 8);

INSERT INTO sql_api VALUES ('home', 'feed', 9, 10), ('old', 'unknown_table', 9, 10), ('older', 'no_json', 9, 10);
