CACHE TABLE truth AS SELECT * FROM (VALUES (1, 10), (1, 20), (1, 30), (2, 10), (3, 40)) AS v (u, i);
CACHE TABLE lists AS SELECT * FROM (VALUES (1, 10), (2, 50), (1, 99), (2, 10), (1, 30), (1, 20), (7, 10)) AS v (u, i);

-- case: a user's rows rank in their order, wherever they stand, and only the truth's users count
CACHE TABLE each_user AS CALL ranking_metrics_by_user(lists, truth, 'u', 'i', '3');
SELECT u, hits, ROUND(ndcg, 6), ROUND(`precision`, 6), ROUND(recall, 6), ROUND(`map`, 6) FROM each_user;
-- rows: [[1, 2, 0.703918, 0.666667, 0.666667, 0.555556], [2, 1, 0.63093, 0.333333, 1.0, 0.5], [3, 0, 0.0, 0.0, 0.0, 0.0]]
CACHE TABLE means AS CALL ranking_metrics(lists, truth, 'U', 'I', 3);
SELECT users, ROUND(ndcg, 6), ROUND(precision, 6), ROUND(recall, 6), ROUND(`map`, 6) FROM means;
-- rows: [[3, 0.444949, 0.333333, 0.555556, 0.351852]]

-- case: the ideal list is cut at k
CACHE TABLE each_user AS CALL ranking_metrics_by_user(lists, truth, 'u', 'i', '1');
SELECT ndcg, `precision`, ROUND(recall, 6), `map` FROM each_user WHERE u = 1;
-- rows: [[1.0, 1.0, 0.333333, 1.0]]

-- case: a repeated or NULL item takes a place and earns nothing, and the truth's repeats and NULLs are left out
CACHE TABLE truth AS SELECT * FROM (VALUES (1, 10), (1, 10), (1, 20), (1, NULL), (NULL, 10), (2, NULL)) AS v (u, i);
CACHE TABLE lists AS SELECT * FROM (VALUES (1, 10), (1, 10), (NULL, 10), (1, NULL), (1, 20)) AS v (u, i);
CALL ranking_metrics_by_user(lists, truth, 'u', 'i', '3');
-- rows: [[1, 1, 0.6131471927654584, 0.3333333333333333, 0.5, 0.5]]

-- case: keys of different types match as text
CACHE TABLE texts AS SELECT CAST(u AS STRING) AS u, CAST(i AS BIGINT) AS i FROM truth;
CALL ranking_metrics(texts, truth, 'u', 'i', '3');
-- rows: [[3, 1.0, 0.5555555555555556, 1.0, 1.0]]

-- case: no lists score 0, and no truth scores NULL
CACHE TABLE nothing AS SELECT * FROM truth WHERE FALSE;
CALL ranking_metrics(nothing, truth, 'u', 'i', '2147483647');
-- rows: [[3, 0.0, 0.0, 0.0, 0.0]]
CALL ranking_metrics(lists, nothing, 'u', 'i', '3');
-- rows: [[0, null, null, null, null]]
CALL ranking_metrics_by_user(lists, nothing, 'u', 'i', '3');
-- rows: []
CALL catalog_coverage(lists, nothing, 'u', 'i', '3');
-- rows: [[0, 0, null]]
CACHE TABLE compared AS CALL compare_rankings(lists, lists, nothing, 'u', 'i', '3');
SELECT * FROM compared LIMIT 1;
-- rows: [["ndcg", null, null, null, null, 0, 0, 0]]

-- case: coverage counts the catalog's distinct items that are in some user's first k
CALL catalog_coverage(lists, truth, 'u', 'i', '2');
-- rows: [{"items": 4, "recommended": 1, "coverage": 0.25}]
SET 'k' = '4';
CALL catalog_coverage(lists, truth, 'u', 'i', GET('k'));
-- rows: [[4, 3, 0.75]]

-- case: a comparison pairs each user's two values
CACHE TABLE other AS SELECT * FROM (VALUES (3, 40), (2, 10), (1, 20)) AS v (u, i);
CACHE TABLE compared AS CALL compare_rankings(lists, other, truth, 'u', 'i', '2');
SELECT metric, ROUND(baseline, 6), candidate, ROUND(difference, 6), ROUND(standard_error, 6), wins, losses, ties
FROM compared WHERE metric = 'precision';
-- rows: [["precision", 0.333333, 0.5, 0.166667, 0.166667, 1, 0, 2]]
CACHE TABLE compared AS CALL compare_rankings(other, lists, truth, 'u', 'i', '2');
SELECT metric, wins, losses, ties FROM compared;
-- rows: [["ndcg", 0, 2, 1], ["precision", 0, 1, 2], ["recall", 0, 1, 2], ["map", 0, 2, 1]]

-- case: a metric names its mistakes
CALL ranking_metrics(lists, truth, 'u', 'i', '0');
-- error: `k` must be an integer from 1
CALL ranking_metrics(lists, truth, 'u', 'item', '3');
-- error: no column `item` in `lists`
CALL ranking_metrics(lists, truth, '3');
-- error: do not fit ranking_metrics\(lists T, truth T, user_col, item_col, k\)
CACHE TABLE odd AS SELECT u AS hits, i FROM truth;
CALL ranking_metrics_by_user(odd, odd, 'hits', 'i', '3');
-- error: has its own column `hits`

-- case: AUC and log loss are scikit-learn's, with ties and certain mistakes
CACHE TABLE scored AS SELECT * FROM (VALUES
  ('a', 1, 0.9), ('a', 0, 0.9), ('a', 1, 0.4), ('a', 0, 0.4), ('a', 0, 0.1), ('a', NULL, 0.5), ('a', 1, NULL),
  ('b', 1, 0.0), ('b', 0, 1.0), ('c', 1, 0.5)) AS v (g, label, p);
SELECT g, ROUND(auc(label, p), 6), ROUND(log_loss(label, p), 6) FROM scored GROUP BY g ORDER BY g;
-- rows: [["a", 0.666667, 0.788084], ["b", 0.0, 36.043653], ["c", null, 0.693147]]
SELECT auc(label = 1, p), auc(CAST(label AS DOUBLE), CAST(p * 10 AS INT)), auc(label, -p) FROM scored;
-- rows: [[0.375, 0.375, 0.625]]
SELECT auc(label, p) FILTER (WHERE g = 'b'), auc(label, 7), auc(label, (label - 0.5e0) * 0) FROM scored;
-- rows: [[0.0, 0.5, 0.5]]
SELECT auc(label, p), log_loss(label, p) FROM scored WHERE FALSE;
-- rows: [[null, null]]
SELECT auc(label, p) OVER (ORDER BY p, label ROWS UNBOUNDED PRECEDING) FROM scored WHERE g = 'a' AND p + label >= 0 ORDER BY p, label;
-- rows: [[null], [null], [0.75], [0.5], [0.6666666666666666]]

-- case: AUC and log loss refuse what is no label, score or probability
SELECT auc(i, u) FROM truth;
-- error: AUC: a label must be 0 or 1, not 10
SELECT auc(u = 1, CAST('NaN' AS DOUBLE)) FROM truth;
-- error: AUC: a score is NaN
SELECT log_loss(u = 1, u) FROM truth;
-- error: LOG_LOSS: a probability must be from 0 to 1, not 2
SELECT auc(ARRAY[u], i) FROM truth;
-- error: AUC
SELECT auc(u) FROM truth;
-- error: AUC
