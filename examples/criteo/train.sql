CREATE MODEL ctr (
  clicked INT,
  i1 DOUBLE, i2 DOUBLE, i3 DOUBLE, i4 DOUBLE, i5 DOUBLE, i6 DOUBLE, i7 DOUBLE,
  i8 DOUBLE, i9 DOUBLE, i10 DOUBLE, i11 DOUBLE, i12 DOUBLE, i13 DOUBLE,
  c1 STRING, c2 STRING, c3 STRING, c4 STRING, c5 STRING, c6 STRING, c7 STRING, c8 STRING, c9 STRING,
  c10 STRING, c11 STRING, c12 STRING, c13 STRING, c14 STRING, c15 STRING, c16 STRING, c17 STRING, c18 STRING,
  c19 STRING, c20 STRING, c21 STRING, c22 STRING, c23 STRING, c24 STRING, c25 STRING, c26 STRING
) WITH (
  'model' = 'gbdt.lightgbm', 'label_columns' = 'clicked', 'metric' = 'logloss',
  'num_iterations' = '500', 'early_stopping_rounds' = '20', 'min_data_in_leaf' = '100'
);

-- Criteo's rows are in time order, so the model learns from the earlier ones.
SET @@execute_mode = 'offline';
TRAIN MODEL ctr CHECKPOINT = 'v1' ON (SELECT * FROM impressions LIMIT ${TRAINING_ROWS});
EXPORT MODEL ctr CHECKPOINT = 'v1';
