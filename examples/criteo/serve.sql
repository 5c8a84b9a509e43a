CREATE SERVICE click_scores ON MODEL ctr CHECKPOINT = 'v1_export';

-- A request holds the candidates for one page, and gets the ten that are likeliest to be clicked.
CREATE SQL FUNCTION rank_ads;
DEFINE INPUT TABLE ads (
  ad_id BIGINT,
  i1 DOUBLE, i2 DOUBLE, i3 DOUBLE, i4 DOUBLE, i5 DOUBLE, i6 DOUBLE, i7 DOUBLE,
  i8 DOUBLE, i9 DOUBLE, i10 DOUBLE, i11 DOUBLE, i12 DOUBLE, i13 DOUBLE,
  c1 STRING, c2 STRING, c3 STRING, c4 STRING, c5 STRING, c6 STRING, c7 STRING, c8 STRING, c9 STRING,
  c10 STRING, c11 STRING, c12 STRING, c13 STRING, c14 STRING, c15 STRING, c16 STRING, c17 STRING, c18 STRING,
  c19 STRING, c20 STRING, c21 STRING, c22 STRING, c23 STRING, c24 STRING, c25 STRING, c26 STRING
);
CACHE TABLE scored AS CALL call_service('click_scores', ads);
RETURN SELECT ad_id, probs FROM scored ORDER BY probs DESC LIMIT 10;

CREATE API rank_ads WITH rank_ads;
