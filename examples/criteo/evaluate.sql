-- Scores the later rows, which training has not seen, with the service that the API calls.
SET 'REQUEST_MAX_MEMORY_MB' = '4096';
SET 'REQUEST_MAX_ROWS' = '10000000';

SET @@execute_mode = 'offline';
CACHE TABLE training AS
SELECT AVG(clicked) AS click_rate FROM (SELECT clicked FROM impressions LIMIT ${TRAINING_ROWS});
CACHE TABLE held_out AS SELECT * FROM impressions LIMIT ${HELD_OUT_ROWS} OFFSET ${TRAINING_ROWS};
SET @@execute_mode = 'online';
CACHE TABLE scored AS CALL call_service('click_scores', held_out);

-- The load test's candidates.
SELECT ROW_NUMBER() OVER () AS ad_id, * FROM (SELECT * FROM held_out LIMIT 10000)
INTO OUTFILE '${ADS_FILE}';

-- The baseline gives every row the click rate of the training rows.
SELECT COUNT(*) AS held_out,
       ROUND(auc(clicked, probs), 4) AS auc,
       ROUND(log_loss(clicked, probs), 4) AS log_loss,
       ROUND(log_loss(clicked, click_rate), 4) AS baseline_log_loss
FROM scored JOIN training ON 1 = 1;
