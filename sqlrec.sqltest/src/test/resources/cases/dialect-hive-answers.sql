-- The rows are those of Hive 4.0.1 with hive.default.nulls.last=false, and in the last case those of Spark 3.5.3 without its ANSI mode.
CACHE TABLE t AS SELECT * FROM (VALUES
  (CAST(1 AS int),CAST('Green tea' AS string),CAST('a' AS string),CAST(7 AS int),CAST('19.99' AS decimal(10,2)),CAST(2.5 AS double),CAST('2024-01-31' AS date),CAST('2024-01-31 10:20:30' AS timestamp),CAST('20240131' AS string),CAST('12' AS string),CAST(ARRAY[CAST('x' AS string),CAST('y' AS string)] AS ARRAY<STRING>),CAST(ARRAY[CAST(3 AS int),CAST(1 AS int),CAST(2 AS int)] AS array<int>),CAST(MAP['k',CAST(1 AS INT),'j',CAST(2 AS INT)] AS map<string,int>),CAST(True AS boolean),CAST(3000000000 AS bigint)),
  (CAST(2 AS int),CAST(' jam ' AS string),CAST('a' AS string),CAST(-7 AS int),CAST('-0.05' AS decimal(10,2)),CAST(-2.5 AS double),CAST('2024-02-29' AS date),CAST('2024-02-29 23:59:59.5' AS timestamp),CAST('20240229' AS string),CAST('1.5' AS string),array_remove(ARRAY['q'],'q'),array_remove(ARRAY[1],1),CAST(NULL AS map<string,int>),CAST(False AS boolean),CAST(-1 AS bigint)),
  (CAST(3 AS int),CAST(NULL AS string),CAST(NULL AS string),CAST(NULL AS int),CAST(NULL AS decimal(10,2)),CAST(NULL AS double),CAST(NULL AS date),CAST(NULL AS timestamp),CAST(NULL AS string),CAST(NULL AS string),CAST(NULL AS ARRAY<STRING>),CAST(NULL AS array<int>),CAST(NULL AS map<string,int>),CAST(NULL AS boolean),CAST(NULL AS bigint)),
  (CAST(4 AS int),CAST('' AS string),CAST('b' AS string),CAST(0 AS int),CAST('0.00' AS decimal(10,2)),CAST(0.0 AS double),CAST('1969-12-31' AS date),CAST('1969-12-31 23:59:59' AS timestamp),CAST('19691231' AS string),CAST('abc' AS string),CAST(ARRAY[CAST('y' AS string),CAST(NULL AS string),CAST('y' AS string)] AS ARRAY<STRING>),CAST(ARRAY[CAST(NULL AS int),CAST(5 AS int)] AS array<int>),CAST(MAP['k',CAST(NULL AS INT)] AS map<string,int>),CAST(True AS boolean),CAST(0 AS bigint)),
  (CAST(5 AS int),CAST('é,b,c' AS string),CAST('b' AS string),CAST(100 AS int),CAST('12345.67' AS decimal(10,2)),CAST(12345678.9 AS double),CAST('2021-01-03' AS date),CAST('2021-01-03 00:00:00' AS timestamp),CAST('20210103' AS string),CAST('007' AS string),CAST(ARRAY[CAST('z' AS string)] AS ARRAY<STRING>),CAST(ARRAY[CAST(-1 AS int)] AS array<int>),CAST(MAP['z',CAST(9 AS INT)] AS map<string,int>),CAST(False AS boolean),CAST(1700000000 AS bigint)))
  AS t (id,name,cat,qty,price,score,d,ts,dt,s,tags,nums,attrs,ok,big);
SET table.sql-dialect=hive;

-- case: arithmetic, as in Hive
SELECT qty/2 FROM t;
-- rows: [[3.5], [-3.5], [null], [0.0], [50.0]]
SELECT qty/0 FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT qty/id FROM t;
-- rows: [[7.0], [-3.5], [null], [0.0], [20.0]]
SELECT price/3 FROM t;
-- rows: [[6.663333], [-0.016667], [null], [0.0], [4115.223333]]
SELECT price/qty FROM t;
-- rows: [[2.8557142857143], [0.0071428571429], [null], [null], [123.4567]]
SELECT price/price FROM t;
-- rows: [[1.0], [1.0], [null], [null], [1.0]]
SELECT qty/2.0 FROM t;
-- rows: [[3.5], [-3.5], [null], [0.0], [50.0]]
SELECT 1/3.0;
-- rows: [[0.333333]]
SELECT big/7.0 FROM t;
-- rows: [[428571428.571429], [-0.142857], [null], [0.0], [242857142.857143]]
SELECT score/qty FROM t;
-- rows: [[0.35714285714285715], [0.35714285714285715], [null], [null], [123456.789]]
SELECT s/2 FROM t;
-- rows: [[6.0], [0.75], [null], [null], [3.5]]
SELECT qty div 2 FROM t;
-- rows: [[3], [-3], [null], [0], [50]]
SELECT qty%3 FROM t;
-- rows: [[1], [-1], [null], [0], [1]]
SELECT qty%-3 FROM t;
-- rows: [[1], [-1], [null], [0], [1]]
SELECT qty%0 FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT price%2 FROM t;
-- rows: [[1.99], [-0.05], [null], [0.0], [1.67]]
SELECT score%2 FROM t;
-- rows: [[0.5], [-0.5], [null], [0.0], [0.900000000372529]]
SELECT pmod(qty,3) FROM t;
-- rows: [[1], [2], [null], [0], [1]]
SELECT pmod(qty,-3) FROM t;
-- rows: [[-2], [-1], [null], [0], [-2]]
SELECT pmod(price,3) FROM t;
-- rows: [[1.99], [2.95], [null], [0.0], [0.67]]
SELECT pmod(score,2) FROM t;
-- rows: [[0.5], [1.5], [null], [0.0], [0.900000000372529]]
SELECT pmod(qty,0) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT -qty FROM t;
-- rows: [[-7], [7], [null], [0], [-100]]
SELECT -s FROM t;
-- rows: [[-12.0], [-1.5], [null], [null], [-7.0]]
SELECT s+1 FROM t;
-- rows: [[13.0], [2.5], [null], [null], [8.0]]
SELECT s*2 FROM t;
-- rows: [[24.0], [3.0], [null], [null], [14.0]]
SELECT price*qty FROM t;
-- rows: [[139.93], [0.35], [null], [0.0], [1234567.0]]
SELECT price*price FROM t;
-- rows: [[399.6001], [0.0025], [null], [0.0], [152415567.7489]]
SELECT price*1.1 FROM t;
-- rows: [[21.989], [-0.055], [null], [0.0], [13580.237]]
SELECT price+score FROM t;
-- rows: [[22.49], [-2.55], [null], [0.0], [12358024.57]]
SELECT price*0.123456789*0.123456789 FROM t;
-- rows: [[0.3046791592163085], [-0.0007620789375095261], [null], [0.0], [188.16750152886462]]
SELECT qty+NULL FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT qty&3 FROM t;
-- rows: [[3], [1], [null], [0], [0]]
SELECT qty|8 FROM t;
-- rows: [[15], [-7], [null], [8], [108]]
SELECT qty^1 FROM t;
-- rows: [[6], [-8], [null], [1], [101]]
SELECT 1+2^3;
-- rows: [[2]]
SELECT 2*3^1;
-- rows: [[4]]
SELECT 1|2&3;
-- rows: [[3]]
SELECT shiftleft(qty,2) FROM t;
-- rows: [[28], [-28], [null], [0], [400]]
SELECT shiftright(qty,1) FROM t;
-- rows: [[3], [-4], [null], [0], [50]]
SELECT shiftleft(1,31);
-- rows: [[-2147483648]]
SELECT shiftleft(1,33);
-- rows: [[2]]
SELECT shiftleft(big,33) FROM t;
-- rows: [[7323059702290448384], [-8589934592], [null], [0], [-3843855267309551616]]
SELECT shiftright(qty,33) FROM t;
-- rows: [[3], [-4], [null], [0], [50]]
SELECT 1L+1;
-- rows: [[2]]
SELECT 1.5D*2;
-- rows: [[3.0]]
SELECT 1.5BD;
-- rows: [[1.5]]
SELECT 1Y+1S;
-- rows: [[2]]
SELECT 1e3;
-- rows: [[1000.0]]

-- case: functions on numbers, as in Hive
SELECT round(score) FROM t;
-- rows: [[3.0], [-3.0], [null], [0.0], [12345679.0]]
SELECT round(price,1) FROM t;
-- rows: [[20.0], [-0.1], [null], [0.0], [12345.7]]
SELECT round(price) FROM t;
-- rows: [[20], [0], [null], [0], [12346]]
SELECT round(qty,-1) FROM t;
-- rows: [[10], [-10], [null], [0], [100]]
SELECT round(price,-2) FROM t;
-- rows: [[0], [0], [null], [0], [12300]]
SELECT round(1.005D,2);
-- rows: [[1.01]]
SELECT round(s) FROM t;
-- rows: [[12.0], [2.0], [null], [null], [7.0]]
SELECT round(qty/3,2) FROM t;
-- rows: [[2.33], [-2.33], [null], [0.0], [33.33]]
SELECT floor(score) FROM t;
-- rows: [[2], [-3], [null], [0], [12345678]]
SELECT ceil(score) FROM t;
-- rows: [[3], [-2], [null], [0], [12345679]]
SELECT ceiling(price) FROM t;
-- rows: [[20], [0], [null], [0], [12346]]
SELECT ceiling(s) FROM t;
-- rows: [[12], [2], [null], [null], [7]]
SELECT floor(price) FROM t;
-- rows: [[19], [-1], [null], [0], [12345]]
SELECT floor(s) FROM t;
-- rows: [[12], [1], [null], [null], [7]]
SELECT cast(ceiling(score) as string) FROM t;
-- rows: [["3"], ["-2"], [null], ["0"], ["12345679"]]
SELECT abs(qty) FROM t;
-- rows: [[7], [7], [null], [0], [100]]
SELECT abs(s) FROM t;
-- rows: [[12.0], [1.5], [null], [null], [7.0]]
SELECT sign(score) FROM t;
-- rows: [[1.0], [-1.0], [null], [0.0], [1.0]]
SELECT cast(sign(qty) as string) FROM t;
-- rows: [["1.0"], ["-1.0"], [null], ["0.0"], ["1.0"]]
SELECT sqrt(qty) FROM t;
-- rows: [[2.6457513110645907], [null], [null], [0.0], [10.0]]
SELECT sqrt(s) FROM t;
-- rows: [[3.4641016151377544], [1.224744871391589], [null], [null], [2.6457513110645907]]
SELECT pow(qty,2) FROM t;
-- rows: [[49.0], [49.0], [null], [0.0], [10000.0]]
SELECT pow(s,2) FROM t;
-- rows: [[144.0], [2.25], [null], [null], [49.0]]
SELECT exp(1);
-- rows: [[2.718281828459045]]
SELECT ln(qty) FROM t;
-- rows: [[1.9459101490553132], [null], [null], [null], [4.605170185988092]]
SELECT log(qty) FROM t;
-- rows: [[1.9459101490553132], [null], [null], [null], [4.605170185988092]]
SELECT log(2,qty) FROM t;
-- rows: [[2.807354922057604], [null], [null], [null], [6.643856189774725]]
SELECT log(0.5,8);
-- rows: [[null]]
SELECT log10(price) FROM t;
-- rows: [[1.300812794118117], [null], [null], [null], [4.0915146640862625]]
SELECT log2(qty) FROM t;
-- rows: [[2.807354922057604], [null], [null], [null], [6.643856189774725]]
SELECT greatest(qty,1) FROM t;
-- rows: [[7], [1], [null], [1], [100]]
SELECT least(qty,score) FROM t;
-- rows: [[2.5], [-7.0], [null], [0.0], [100.0]]
SELECT greatest(name,cat) FROM t;
-- rows: [["a"], ["a"], [null], ["b"], ["é,b,c"]]
SELECT bin(qty) FROM t;
-- rows: [["111"], ["1111111111111111111111111111111111111111111111111111111111111001"], [null], ["0"], ["1100100"]]
SELECT hex(qty) FROM t;
-- rows: [["7"], ["FFFFFFFFFFFFFFF9"], [null], ["0"], ["64"]]
SELECT hex(name) FROM t;
-- rows: [["477265656E20746561"], ["206A616D20"], [null], [""], ["C3A92C622C63"]]
SELECT pi();
-- rows: [[3.141592653589793]]
SELECT e();
-- rows: [[2.718281828459045]]
SELECT acos(2);
-- rows: [[null]]
SELECT cbrt(27);
-- rows: [[3.0]]
SELECT mod(qty,3) FROM t;
-- rows: [[1], [-1], [null], [0], [1]]

-- case: casts, as in Hive
SELECT cast(s as int) FROM t;
-- rows: [[12], [1], [null], [null], [7]]
SELECT cast(s as double) FROM t;
-- rows: [[12.0], [1.5], [null], [null], [7.0]]
SELECT cast(s as decimal(5,1)) FROM t;
-- rows: [[12.0], [1.5], [null], [null], [7.0]]
SELECT cast(s as boolean) FROM t;
-- rows: [[true], [true], [null], [true], [true]]
SELECT cast(score as int) FROM t;
-- rows: [[2], [-2], [null], [0], [12345678]]
SELECT cast(price as int) FROM t;
-- rows: [[19], [0], [null], [0], [12345]]
SELECT cast(price as decimal) FROM t;
-- rows: [[20], [0], [null], [0], [12346]]
SELECT cast(price as decimal(4,1)) FROM t;
-- rows: [[20.0], [-0.1], [null], [0.0], [null]]
SELECT cast('3000000000' as int);
-- rows: [[null]]
SELECT cast(' 12 ' as int);
-- rows: [[12]]
SELECT cast('1e2' as int);
-- rows: [[null]]
SELECT cast('' as int);
-- rows: [[null]]
SELECT cast('1d' as double);
-- rows: [[1.0]]
SELECT cast(score as string) FROM t;
-- rows: [["2.5"], ["-2.5"], [null], ["0.0"], ["1.23456789E7"]]
SELECT cast(price as string) FROM t;
-- rows: [["19.99"], ["-0.05"], [null], ["0.00"], ["12345.67"]]
SELECT cast(price/3 as string) FROM t;
-- rows: [["6.663333"], ["-0.016667"], [null], ["0.000000"], ["4115.223333"]]
SELECT cast(qty/2 as string) FROM t;
-- rows: [["3.5"], ["-3.5"], [null], ["0.0"], ["50.0"]]
SELECT cast(ok as string) FROM t;
-- rows: [["TRUE"], ["FALSE"], [null], ["TRUE"], ["FALSE"]]
SELECT cast(ok as int) FROM t;
-- rows: [[1], [0], [null], [1], [0]]
SELECT cast(qty as boolean) FROM t;
-- rows: [[true], [true], [null], [false], [true]]
SELECT cast(ts as string) FROM t;
-- rows: [["2024-01-31 10:20:30"], ["2024-02-29 23:59:59.5"], [null], ["1969-12-31 23:59:59"], ["2021-01-03 00:00:00"]]
SELECT cast(d as string) FROM t;
-- rows: [["2024-01-31"], ["2024-02-29"], [null], ["1969-12-31"], ["2021-01-03"]]
SELECT cast(ts as date) FROM t;
-- rows: [[19753], [19782], [null], [-1], [18630]]
SELECT cast(d as timestamp) FROM t;
-- rows: [[1706659200000], [1709164800000], [null], [-86400000], [1609632000000]]
SELECT cast(dt as date) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT cast(dt as timestamp) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT cast('2024-1-5' as date);
-- rows: [[19727]]
SELECT cast('2024/01/05' as date);
-- rows: [[null]]
SELECT cast('2024-01' as date);
-- rows: [[null]]
SELECT cast('2024-01-05T10:00:00' as timestamp);
-- rows: [[1704448800000]]
SELECT cast('2024-01-05 junk' as date);
-- rows: [[19727]]
SELECT cast('2024-02-30' as date);
-- rows: [[null]]
SELECT cast(name as varchar(3)) FROM t;
-- rows: [["Gre"], [" ja"], [null], [""], ["é,b"]]
SELECT cast(0.1 as float);
-- rows: [[0.1]]
SELECT cast(cast(0.1 as float) as string);
-- rows: [["0.1"]]

-- case: comparisons, as in Hive
SELECT dt=20240131 FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT dt>20240101 FROM t;
-- rows: [[true], [true], [null], [false], [false]]
SELECT qty='7' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT qty='7.0' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT qty>'6.5' FROM t;
-- rows: [[true], [false], [null], [false], [true]]
SELECT price='19.99' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT price=19.99D FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT qty in ('7','100') FROM t;
-- rows: [[true], [false], [null], [false], [true]]
SELECT dt in (20240131,1) FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT qty in (7,NULL) FROM t;
-- rows: [[true], [null], [null], [null], [null]]
SELECT qty not in (7,NULL) FROM t;
-- rows: [[false], [null], [null], [null], [null]]
SELECT qty between -7 and 7 FROM t;
-- rows: [[true], [true], [null], [true], [false]]
SELECT dt between 20240101 and 20240201 FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT dt between '20240101' and '20240201' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT d='2024-01-31' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT d>'2024-01-31 10:00:00' FROM t;
-- rows: [[false], [true], [null], [false], [false]]
SELECT d>='2024-01-31 10:00:00' FROM t;
-- rows: [[true], [true], [null], [false], [false]]
SELECT d='2024-01-31 10:00:00' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT ts>'2024-01-31' FROM t;
-- rows: [[true], [true], [null], [false], [false]]
SELECT ts='2021-01-03' FROM t;
-- rows: [[false], [false], [null], [false], [true]]
SELECT d=ts FROM t;
-- rows: [[false], [false], [null], [false], [true]]
SELECT d<ts FROM t;
-- rows: [[true], [true], [null], [true], [false]]
SELECT d between '2024-01-01' and '2024-01-31' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT d in ('2024-01-31') FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT d>'2024-1-5' FROM t;
-- rows: [[true], [true], [null], [false], [false]]
SELECT ok=1 FROM t;
-- rows: [[true], [false], [null], [true], [false]]
SELECT qty<=>NULL FROM t;
-- rows: [[false], [false], [true], [false], [false]]
SELECT qty==7 FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT !ok FROM t;
-- rows: [[false], [true], [null], [false], [true]]
SELECT !ok = false FROM t;
-- rows: [[true], [false], [null], [true], [false]]
SELECT not ok and qty>0 FROM t;
-- rows: [[false], [false], [null], [false], [true]]
SELECT ok is true FROM t;
-- rows: [[true], [false], [false], [true], [false]]
SELECT name<'a' FROM t;
-- rows: [[true], [true], [null], [true], [false]]
SELECT name='jam' FROM t;
-- rows: [[false], [false], [null], [false], [false]]
SELECT 'a'='a ';
-- rows: [[false]]
SELECT cat<>'a' FROM t;
-- rows: [[false], [false], [null], [true], [true]]
SELECT tags=array('z') FROM t;
-- rows: [[false], [false], [null], [false], [true]]

-- case: choices, as in Hive
SELECT if(ok,1,2.5) FROM t;
-- rows: [[1.0], [2.5], [2.5], [1.0], [2.5]]
SELECT if(qty>0,price,0) FROM t;
-- rows: [[19.99], [0.0], [0.0], [0.0], [12345.67]]
SELECT coalesce(name,qty) FROM t;
-- rows: [["Green tea"], [" jam "], [null], [""], ["é,b,c"]]
SELECT coalesce(qty,'none') FROM t;
-- rows: [["7"], ["-7"], ["none"], ["0"], ["100"]]
SELECT coalesce(price,0) FROM t;
-- rows: [[19.99], [-0.05], [0.0], [0.0], [12345.67]]
SELECT coalesce(score,'') FROM t;
-- rows: [["2.5"], ["-2.5"], [""], ["0.0"], ["1.23456789E7"]]
SELECT coalesce(d,'none') FROM t;
-- rows: [["2024-01-31"], ["2024-02-29"], ["none"], ["1969-12-31"], ["2021-01-03"]]
SELECT coalesce(d,'2000-01-01') FROM t;
-- rows: [["2024-01-31"], ["2024-02-29"], ["2000-01-01"], ["1969-12-31"], ["2021-01-03"]]
SELECT coalesce(price,'none') FROM t;
-- rows: [["19.99"], ["-0.05"], ["none"], ["0.00"], ["12345.67"]]
SELECT nvl(qty,0) FROM t;
-- rows: [[7], [-7], [0], [0], [100]]
SELECT nvl(s,0) FROM t;
-- rows: [["12"], ["1.5"], ["0"], ["abc"], ["007"]]
SELECT nullif(qty,0) FROM t;
-- rows: [[7], [-7], [null], [null], [100]]
SELECT nullif(name,'') FROM t;
-- rows: [["Green tea"], [" jam "], [null], [null], ["é,b,c"]]
SELECT isnull(qty) FROM t;
-- rows: [[false], [false], [true], [false], [false]]
SELECT isnotnull(tags) FROM t;
-- rows: [[true], [true], [false], [true], [true]]
SELECT case when qty>0 then 'yes' when qty<0 then 'n' end FROM t;
-- rows: [["yes"], ["n"], [null], [null], ["yes"]]
SELECT case cat when 'a' then 1 else 'z' end FROM t;
-- rows: [["1"], ["1"], ["z"], ["z"], ["z"]]
SELECT case when ok then score else 'z' end FROM t;
-- rows: [["2.5"], ["z"], ["z"], ["0.0"], ["z"]]
SELECT concat(case when ok then 'a' else 'bbb' end,'|') FROM t;
-- rows: [["a|"], ["bbb|"], ["bbb|"], ["a|"], ["bbb|"]]
SELECT case qty when '7' then 1 else 0 end FROM t;
-- rows: [[1], [0], [0], [0], [0]]

-- case: text, as in Hive
SELECT concat(name,qty) FROM t;
-- rows: [["Green tea7"], [" jam -7"], [null], ["0"], ["é,b,c100"]]
SELECT concat(price,'') FROM t;
-- rows: [["19.99"], ["-0.05"], [null], ["0.00"], ["12345.67"]]
SELECT concat(score,'') FROM t;
-- rows: [["2.5"], ["-2.5"], [null], ["0.0"], ["1.23456789E7"]]
SELECT concat(ok,'') FROM t;
-- rows: [["TRUE"], ["FALSE"], [null], ["TRUE"], ["FALSE"]]
SELECT concat(ts,'|',d) FROM t;
-- rows: [["2024-01-31 10:20:30|2024-01-31"], ["2024-02-29 23:59:59.5|2024-02-29"], [null], ["1969-12-31 23:59:59|1969-12-31"], ["2021-01-03 00:00:00|2021-01-03"]]
SELECT name||cat FROM t;
-- rows: [["Green teaa"], [" jam a"], [null], ["b"], ["é,b,cb"]]
SELECT 1+2||3;
-- rows: [["33"]]
SELECT concat_ws('-',name,cat) FROM t;
-- rows: [["Green tea-a"], [" jam -a"], [""], ["-b"], ["é,b,c-b"]]
SELECT concat_ws('-',tags) FROM t;
-- rows: [["x-y"], [""], [""], ["y-null-y"], ["z"]]
SELECT concat_ws('-','a',tags) FROM t;
-- rows: [["a-x-y"], ["a-"], ["a"], ["a-y-null-y"], ["a-z"]]
SELECT concat_ws(cat,'a','b') FROM t;
-- rows: [["aab"], ["aab"], [null], ["abb"], ["abb"]]
SELECT length(name) FROM t;
-- rows: [[9], [5], [null], [0], [5]]
SELECT upper(name) FROM t;
-- rows: [["GREEN TEA"], [" JAM "], [null], [""], ["É,B,C"]]
SELECT lcase(name) FROM t;
-- rows: [["green tea"], [" jam "], [null], [""], ["é,b,c"]]
SELECT upper(ok) FROM t;
-- rows: [["TRUE"], ["FALSE"], [null], ["TRUE"], ["FALSE"]]
SELECT trim(name) FROM t;
-- rows: [["Green tea"], ["jam"], [null], [""], ["é,b,c"]]
SELECT ltrim(name) FROM t;
-- rows: [["Green tea"], ["jam "], [null], [""], ["é,b,c"]]
SELECT rtrim(name) FROM t;
-- rows: [["Green tea"], [" jam"], [null], [""], ["é,b,c"]]
SELECT ltrim('ab','abc');
-- rows: [[""]]
SELECT rtrim('abc','bc');
-- rows: [["a"]]
SELECT trim(both 'ab' from 'abcba');
-- rows: [["c"]]
SELECT initcap('hello wORLD-x a_b');
-- rows: [["Hello World-x A_b"]]
SELECT reverse(name) FROM t;
-- rows: [["aet neerG"], [" maj "], [null], [""], ["c,b,é"]]
SELECT repeat(cat,2) FROM t;
-- rows: [["aa"], ["aa"], [null], ["bb"], ["bb"]]
SELECT repeat(cat,-1) FROM t;
-- rows: [[""], [""], [null], [""], [""]]
SELECT space(2);
-- rows: [["  "]]
SELECT space(-1);
-- rows: [[""]]
SELECT lpad(name,4,'*') FROM t;
-- rows: [["Gree"], [" jam"], [null], ["****"], ["é,b,"]]
SELECT rpad(qty,5,'0') FROM t;
-- rows: [["70000"], ["-7000"], [null], ["00000"], ["10000"]]
SELECT lpad(cat,3,'') FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT lpad(id,3,0) FROM t;
-- rows: [["001"], ["002"], ["003"], ["004"], ["005"]]
SELECT substr(name,2) FROM t;
-- rows: [["reen tea"], ["jam "], [null], [""], [",b,c"]]
SELECT substr(name,0,2) FROM t;
-- rows: [["Gr"], [" j"], [null], [""], ["é,"]]
SELECT substr(name,-3,2) FROM t;
-- rows: [["te"], ["am"], [null], [""], ["b,"]]
SELECT substr(name,-7,3) FROM t;
-- rows: [["een"], [""], [null], [""], [""]]
SELECT substr(name,20) FROM t;
-- rows: [[""], [""], [null], [""], [""]]
SELECT substr(name,2,-1) FROM t;
-- rows: [[""], [""], [null], [""], [""]]
SELECT substr(ts,1,10) FROM t;
-- rows: [["2024-01-31"], ["2024-02-29"], [null], ["1969-12-31"], ["2021-01-03"]]
SELECT substr(ts,12) FROM t;
-- rows: [["10:20:30"], ["23:59:59.5"], [null], ["23:59:59"], ["00:00:00"]]
SELECT substr(big,1,2) FROM t;
-- rows: [["30"], ["-1"], [null], ["0"], ["17"]]
SELECT substring_index(name,',',2) FROM t;
-- rows: [["Green tea"], [" jam "], [null], [""], ["é,b"]]
SELECT substring_index(name,',',-1) FROM t;
-- rows: [["Green tea"], [" jam "], [null], [""], ["c"]]
SELECT substring_index(name,',',0) FROM t;
-- rows: [[""], [""], [null], [""], [""]]
SELECT substring_index(name,'',1) FROM t;
-- rows: [[""], [""], [null], [""], [""]]
SELECT instr(name,'e') FROM t;
-- rows: [[3], [0], [null], [0], [0]]
SELECT locate('e',name,4) FROM t;
-- rows: [[4], [0], [null], [0], [0]]
SELECT locate('e',name,0) FROM t;
-- rows: [[0], [0], [null], [0], [0]]
SELECT locate('',name) FROM t;
-- rows: [[1], [1], [null], [1], [1]]
SELECT find_in_set('b',name) FROM t;
-- rows: [[0], [0], [null], [0], [2]]
SELECT find_in_set('b,c',name) FROM t;
-- rows: [[0], [0], [null], [0], [0]]
SELECT find_in_set('',name) FROM t;
-- rows: [[0], [0], [null], [1], [0]]
SELECT replace(name,'e','') FROM t;
-- rows: [["Grn ta"], [" jam "], [null], [""], ["é,b,c"]]
SELECT translate(name,'ea','3') FROM t;
-- rows: [["Gr33n t3"], [" jm "], [null], [""], ["é,b,c"]]
SELECT chr(65);
-- rows: [["A"]]
SELECT chr(-1);
-- rows: [[""]]
SELECT md5(cat) FROM t;
-- rows: [["0cc175b9c0f1b6a831c399e269772661"], ["0cc175b9c0f1b6a831c399e269772661"], [null], ["92eb5ffee6ae2fec3ad71c777531578f"], ["92eb5ffee6ae2fec3ad71c777531578f"]]
SELECT sha1(cat) FROM t;
-- rows: [["86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"], ["86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"], [null], ["e9d71f5ee7c92d6dc9e92ffdad17b8bd49418f98"], ["e9d71f5ee7c92d6dc9e92ffdad17b8bd49418f98"]]
SELECT sha2(cat,256) FROM t;
-- rows: [["ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb"], ["ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb"], [null], ["3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d"], ["3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d"]]
SELECT printf('%d-%s',id,cat) FROM t;
-- rows: [["1-a"], ["2-a"], ["3-null"], ["4-b"], ["5-b"]]
SELECT elt(2,'a','b');
-- rows: [["b"]]
SELECT parse_url('http://a.b/c?k=v%20w','QUERY','k');
-- rows: [["v%20w"]]
SELECT split(name,',') FROM t;
-- rows: [[["Green tea"]], [[" jam "]], [null], [[""]], [["é", "b", "c"]]]
SELECT split(name,'') FROM t;
-- rows: [[["G", "r", "e", "e", "n", " ", "t", "e", "a", ""]], [[" ", "j", "a", "m", " ", ""]], [null], [[""]], [["é", ",", "b", ",", "c", ""]]]
SELECT split('a|b','|');
-- rows: [[["a", "|", "b", ""]]]
SELECT split('a|b|','\\|');
-- rows: [[["a", "b", ""]]]
SELECT split(',a',',');
-- rows: [[["", "a"]]]
SELECT split(name,' ')[1] FROM t;
-- rows: [["tea"], ["jam"], [null], [null], [null]]
SELECT size(split(name,',')) FROM t;
-- rows: [[1], [1], [-1], [1], [3]]
SELECT split(ts,' ') FROM t;
-- rows: [[["2024-01-31", "10:20:30"]], [["2024-02-29", "23:59:59.5"]], [null], [["1969-12-31", "23:59:59"]], [["2021-01-03", "00:00:00"]]]
SELECT regexp_extract(name,'(e+)(n)',2) FROM t;
-- rows: [["n"], [""], [null], [""], [""]]
SELECT regexp_extract(name,'(e+)') FROM t;
-- rows: [["ee"], [""], [null], [""], [""]]
SELECT regexp_extract(name,'e+',0) FROM t;
-- rows: [["ee"], [""], [null], [""], [""]]
SELECT regexp_extract('a','a(b)?',1);
-- rows: [[null]]
SELECT regexp_replace(name,'[aeiou]','') FROM t;
-- rows: [["Grn t"], [" jm "], [null], [""], ["é,b,c"]]
SELECT regexp_replace(name,'(e)','<$1>') FROM t;
-- rows: [["Gr<e><e>n t<e>a"], [" jam "], [null], [""], ["é,b,c"]]
SELECT regexp_replace(d,'-','') FROM t;
-- rows: [["20240131"], ["20240229"], [null], ["19691231"], ["20210103"]]
SELECT regexp_replace(ts,'[-: ]','') FROM t;
-- rows: [["20240131102030"], ["20240229235959.5"], [null], ["19691231235959"], ["20210103000000"]]
SELECT replace(ts,'-','') FROM t;
-- rows: [["20240131 10:20:30"], ["20240229 23:59:59.5"], [null], ["19691231 23:59:59"], ["20210103 00:00:00"]]
SELECT name rlike '^G' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT name not rlike 'e' FROM t;
-- rows: [[false], [true], [null], [true], [true]]
SELECT name like '%e%' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT name like '_jam_' FROM t;
-- rows: [[false], [true], [null], [false], [false]]
SELECT 'a%' like 'a\%';
-- rows: [[true]]
SELECT qty like '7%' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT ts like '2024-01%' FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT 'a\\b' like 'a\\\\b';
-- rows: [[false]]
SELECT 'a\\b' like 'a\\b';
-- rows: [[true]]
SELECT 'a\d\u00e9';
-- rows: [["adé"]]
SELECT "a" 'b';
-- rows: [["ab"]]
SELECT str_to_map('a:1,b:2');
-- rows: [[{"a": "1", "b": "2"}]]
SELECT str_to_map('a=1&b&c=2=3','&','=');
-- rows: [[{"a": "1", "b": null, "c": "2=3"}]]
SELECT str_to_map('a:1|b:2','\\|',':');
-- rows: [[{"a": "1", "b": "2"}]]
SELECT str_to_map('a.1','x','.');
-- rows: [[{"": ".1"}]]
SELECT str_to_map('');
-- rows: [[{"": null}]]
SELECT str_to_map('a:1,a:2');
-- rows: [[{"a": "2"}]]
SELECT get_json_object('{"a":null}','$.a');
-- rows: [[null]]
SELECT get_json_object('[1,2]','$[0]');
-- rows: [["1"]]
SELECT get_json_object('x','$.a');
-- rows: [[null]]

-- case: dates and times, as in Hive
SELECT year(d) FROM t;
-- rows: [[2024], [2024], [null], [1969], [2021]]
SELECT month(ts) FROM t;
-- rows: [[1], [2], [null], [12], [1]]
SELECT day(d) FROM t;
-- rows: [[31], [29], [null], [31], [3]]
SELECT dayofmonth(ts) FROM t;
-- rows: [[31], [29], [null], [31], [3]]
SELECT quarter(d) FROM t;
-- rows: [[1], [1], [null], [4], [1]]
SELECT hour(ts) FROM t;
-- rows: [[10], [23], [null], [23], [0]]
SELECT minute(ts) FROM t;
-- rows: [[20], [59], [null], [59], [0]]
SELECT second(ts) FROM t;
-- rows: [[30], [59], [null], [59], [0]]
SELECT hour(d) FROM t;
-- rows: [[0], [0], [null], [0], [0]]
SELECT hour('10:20:30');
-- rows: [[10]]
SELECT dayofweek(d) FROM t;
-- rows: [[4], [5], [null], [4], [1]]
SELECT weekofyear(d) FROM t;
-- rows: [[5], [9], [null], [1], [53]]
SELECT year(dt) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT year('2024/01/05');
-- rows: [[null]]
SELECT month('2024-03');
-- rows: [[null]]
SELECT year('2024-01-05T10:00:00Z');
-- rows: [[2024]]
SELECT to_date(ts) FROM t;
-- rows: [[19753], [19782], [null], [-1], [18630]]
SELECT to_date(dt) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT to_date(name) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT to_date('2024-01-05 10:00:00');
-- rows: [[19727]]
SELECT to_date('2024-01-05T10:00:00.000+08:00');
-- rows: [[19727]]
SELECT date(ts) FROM t;
-- rows: [[19753], [19782], [null], [-1], [18630]]
SELECT date_add(d,1) FROM t;
-- rows: [[19754], [19783], [null], [0], [18631]]
SELECT date_add(ts,-1) FROM t;
-- rows: [[19752], [19781], [null], [-2], [18629]]
SELECT date_sub('2024-03-01',qty) FROM t;
-- rows: [[19776], [19790], [null], [19783], [19683]]
SELECT date_add(dt,1) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT datediff(d,'2024-01-01') FROM t;
-- rows: [[30], [59], [null], [-19724], [-1093]]
SELECT datediff(ts,d) FROM t;
-- rows: [[0], [0], [null], [0], [0]]
SELECT datediff(dt,'2024-01-01') FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT add_months(d,1) FROM t;
-- rows: [[19782], [19813], [null], [30], [18661]]
SELECT add_months(ts,-12) FROM t;
-- rows: [[19388], [19416], [null], [-366], [18264]]
SELECT add_months('2023-02-28',1);
-- rows: [[19447]]
SELECT months_between(d,'2023-12-31') FROM t;
-- rows: [[1.0], [2.0], [null], [-648.0], [-35.90322581]]
SELECT months_between(ts,'2023-12-15 12:00:00') FROM t;
-- rows: [[1.51390009], [2.46774156], [null], [-647.46774231], [-35.40322581]]
SELECT last_day(d) FROM t;
-- rows: [[19753], [19782], [null], [-1], [18658]]
SELECT last_day(ts) FROM t;
-- rows: [[19753], [19782], [null], [-1], [18658]]
SELECT trunc(d,'MM') FROM t;
-- rows: [[19723], [19754], [null], [-31], [18628]]
SELECT trunc(ts,'YEAR') FROM t;
-- rows: [[19723], [19723], [null], [-365], [18628]]
SELECT trunc(d,'Q') FROM t;
-- rows: [[19723], [19723], [null], [-92], [18628]]
SELECT date_format(ts,'yyyy-MM-dd HH') FROM t;
-- rows: [["2024-01-31 10"], ["2024-02-29 23"], [null], ["1969-12-31 23"], ["2021-01-03 00"]]
SELECT date_format(d,'yyyyMMdd') FROM t;
-- rows: [["20240131"], ["20240229"], [null], ["19691231"], ["20210103"]]
SELECT date_format(d,'u') FROM t;
-- rows: [["2024"], ["2024"], [null], ["1969"], ["2021"]]
SELECT date_format(d,'EEE MMM') FROM t;
-- rows: [["Wed Jan"], ["Thu Feb"], [null], ["Wed Dec"], ["Sun Jan"]]
SELECT date_format(d,'YYYY-ww') FROM t;
-- rows: [["2024-05"], ["2024-09"], [null], ["1970-01"], ["2021-02"]]
SELECT date_format(ts,'hh:mm a SSS') FROM t;
-- rows: [["10:20 AM 000"], ["11:59 PM 500"], [null], ["11:59 PM 000"], ["12:00 AM 000"]]
SELECT date_format(dt,'yyyy') FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT unix_timestamp(ts) FROM t;
-- rows: [[1706696430], [1709251199], [null], [-1], [1609632000]]
SELECT unix_timestamp(d) FROM t;
-- rows: [[1706659200], [1709164800], [null], [-86400], [1609632000]]
SELECT unix_timestamp(dt,'yyyyMMdd') FROM t;
-- rows: [[1706659200], [1709164800], [null], [-86400], [1609632000]]
SELECT unix_timestamp('2024-01-31');
-- rows: [[null]]
SELECT unix_timestamp('2024-01-31 10:00:00');
-- rows: [[1706695200]]
SELECT unix_timestamp('2024-01-31 10:00:00','yyyy-MM-dd');
-- rows: [[null]]
SELECT unix_timestamp('2024-01-31 10:00:00.5');
-- rows: [[1706695200]]
SELECT unix_timestamp(ts,'yyyyMMdd') FROM t;
-- rows: [[1706696430], [1709251199], [null], [-1], [1609632000]]
SELECT from_unixtime(big) FROM t;
-- rows: [["2065-01-24 05:20:00"], ["1969-12-31 23:59:59"], [null], ["1970-01-01 00:00:00"], ["2023-11-14 22:13:20"]]
SELECT from_unixtime(big,'yyyyMMdd') FROM t;
-- rows: [["20650124"], ["19691231"], [null], ["19700101"], ["20231114"]]
SELECT d+interval 1 day FROM t;
-- rows: [[1706745600000], [1709251200000], [null], [0], [1609718400000]]
SELECT cast(d+interval 1 day as string) FROM t;
-- rows: [["2024-02-01 00:00:00"], ["2024-03-01 00:00:00"], [null], ["1970-01-01 00:00:00"], ["2021-01-04 00:00:00"]]
SELECT d+interval 1 month FROM t;
-- rows: [[19782], [19811], [null], [30], [18661]]
SELECT cast(d+interval 1 month as string) FROM t;
-- rows: [["2024-02-29"], ["2024-03-29"], [null], ["1970-01-31"], ["2021-02-03"]]
SELECT ts-interval 2 hours FROM t;
-- rows: [[1706689230000], [1709243999500], [null], [-7201000], [1609624800000]]
SELECT ts+interval '1' year FROM t;
-- rows: [[1738318830000], [1740787199500], [null], [31535999000], [1641168000000]]
SELECT extract(year from d) FROM t;
-- rows: [[2024], [2024], [null], [1969], [2021]]
SELECT extract(week from d) FROM t;
-- rows: [[5], [9], [null], [1], [53]]
SELECT extract(second from ts) FROM t;
-- rows: [[30], [59], [null], [59], [0]]
SELECT extract(dayofweek from d) FROM t;
-- rows: [[4], [5], [null], [4], [1]]
SELECT floor(ts to day) FROM t;
-- rows: [[1706659200000], [1709164800000], [null], [-86400000], [1609632000000]]
SELECT cast('2024-01-05 10:00:00.123' as timestamp);
-- rows: [[1704448800123]]
SELECT cast(' 2024-01-05 ' as date);
-- rows: [[19727]]
SELECT cast('2024-01-05x' as date);
-- rows: [[19727]]
SELECT cast('2024-01-05T10:00:00' as date);
-- rows: [[19727]]
SELECT minute('10:20:30');
-- rows: [[20]]
SELECT hour('2024-01-05');
-- rows: [[0]]
SELECT hour('junk');
-- rows: [[null]]
SELECT weekofyear('2024-01-05 junk');
-- rows: [[1]]
SELECT last_day('2024-01-05T10:00:00Z');
-- rows: [[19753]]
SELECT add_months('2024-01-31T10:00:00Z',1);
-- rows: [[19782]]
SELECT date_format('2024-01-05T10:00:00','HH');
-- rows: [["10"]]
SELECT date_format(ts,"yyyy-MM-dd'T'HH") FROM t;
-- rows: [["2024-01-31T10"], ["2024-02-29T23"], [null], ["1969-12-31T23"], ["2021-01-03T00"]]
SELECT date_format(d,'D E w') FROM t;
-- rows: [["31 Wed 5"], ["60 Thu 9"], [null], ["365 Wed 1"], ["3 Sun 2"]]
SELECT date_format(d,'yy/M/d') FROM t;
-- rows: [["24/1/31"], ["24/2/29"], [null], ["69/12/31"], ["21/1/3"]]
SELECT unix_timestamp(d,'yyyy-MM-dd') FROM t;
-- rows: [[1706659200], [1709164800], [null], [-86400], [1609632000]]
SELECT unix_timestamp(name) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT unix_timestamp('2024-1-5 1:2:3');
-- rows: [[1704416523]]
SELECT from_unixtime(unix_timestamp(dt,'yyyyMMdd'),'yyyy-MM-dd') FROM t;
-- rows: [["2024-01-31"], ["2024-02-29"], [null], ["1969-12-31"], ["2021-01-03"]]
SELECT d between '2024-01-31 10:00:00' and '2024-02-29 10:00:00' FROM t;
-- rows: [[true], [true], [null], [false], [false]]
SELECT d not between '2024-01-31 10:00:00' and '2024-02-29' FROM t;
-- rows: [[false], [false], [null], [true], [true]]
SELECT d<'2024-01-31 10:00:00' FROM t;
-- rows: [[false], [false], [null], [true], [true]]
SELECT d<='2024-01-31 10:00:00' FROM t;
-- rows: [[true], [false], [null], [true], [true]]
SELECT ts>='2024-01-31 10:20:30' FROM t;
-- rows: [[true], [true], [null], [false], [false]]
SELECT d>='2024-01-31T10:00:00' FROM t;
-- rows: [[true], [true], [null], [false], [false]]
SELECT d>cast(ts as string) FROM t;
-- rows: [[false], [false], [null], [false], [false]]
SELECT cast(d as string)=d FROM t;
-- rows: [[true], [true], [null], [true], [true]]
SELECT cast(ts+interval 1 month as string) FROM t;
-- rows: [["2024-02-29 10:20:30"], ["2024-03-29 23:59:59.5"], [null], ["1970-01-31 23:59:59"], ["2021-02-03 00:00:00"]]
SELECT cast(d-interval 1 year as string) FROM t;
-- rows: [["2023-01-31"], ["2023-02-28"], [null], ["1968-12-31"], ["2020-01-03"]]
SELECT cast(coalesce(d,ts) as string) FROM t;
-- rows: [["2024-01-31 00:00:00"], ["2024-02-29 00:00:00"], [null], ["1969-12-31 00:00:00"], ["2021-01-03 00:00:00"]]
SELECT concat(coalesce(price,'none')) FROM t;
-- rows: [["19.99"], ["-0.05"], ["none"], ["0.00"], ["12345.67"]]
SELECT concat(coalesce(score,'none')) FROM t;
-- rows: [["2.5"], ["-2.5"], ["none"], ["0.0"], ["1.23456789E7"]]
SELECT concat(coalesce(price,0)) FROM t;
-- rows: [["19.99"], ["-0.05"], ["0.00"], ["0.00"], ["12345.67"]]
SELECT concat(nvl(score,0)) FROM t;
-- rows: [["2.5"], ["-2.5"], ["0.0"], ["0.0"], ["1.23456789E7"]]

-- case: arrays, maps and structs, as in Hive
SELECT tags[0] FROM t;
-- rows: [["x"], [null], [null], ["y"], ["z"]]
SELECT tags[5] FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT nums[id-1] FROM t;
-- rows: [[3], [null], [null], [null], [null]]
SELECT tags[-1] FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT attrs['k'] FROM t;
-- rows: [[1], [null], [null], [null], [null]]
SELECT attrs['no'] FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT size(tags) FROM t;
-- rows: [[2], [0], [-1], [3], [1]]
SELECT size(attrs) FROM t;
-- rows: [[2], [-1], [-1], [1], [1]]
SELECT sort_array(nums) FROM t;
-- rows: [[[1, 2, 3]], [[]], [null], [[null, 5]], [[-1]]]
SELECT sort_array(tags) FROM t;
-- rows: [[["x", "y"]], [[]], [null], [[null, "y", "y"]], [["z"]]]
SELECT array_contains(tags,'y') FROM t;
-- rows: [[true], [false], [false], [true], [false]]
SELECT array_contains(nums,1) FROM t;
-- rows: [[true], [false], [false], [false], [false]]
SELECT array_contains(tags,cast(null as string)) FROM t;
-- rows: [[false], [false], [false], [false], [false]]
SELECT array(qty,1) FROM t;
-- rows: [[[7, 1]], [[-7, 1]], [[null, 1]], [[0, 1]], [[100, 1]]]
SELECT array(qty,1.5) FROM t;
-- rows: [[[7.0, 1.5]], [[-7.0, 1.5]], [[null, 1.5]], [[0.0, 1.5]], [[100.0, 1.5]]]
SELECT array('a','bbb');
-- rows: [[["a", "bbb"]]]
SELECT array();
-- rows: [[[]]]
SELECT map('a',qty) FROM t;
-- rows: [[{"a": 7}], [{"a": -7}], [{"a": null}], [{"a": 0}], [{"a": 100}]]
SELECT map('a',1,'a',2);
-- rows: [[{"a": 2}]]
SELECT map_keys(attrs) FROM t;
-- rows: [[["k", "j"]], [[]], [[]], [["k"]], [["z"]]]
SELECT map_values(attrs) FROM t;
-- rows: [[[1, 2]], [[]], [[]], [[null]], [[9]]]
SELECT struct(id,cat) FROM t;
-- rows: [[{"col1": 1, "col2": "a"}], [{"col1": 2, "col2": "a"}], [{"col1": 3}], [{"col1": 4, "col2": "b"}], [{"col1": 5, "col2": "b"}]]
SELECT named_struct('a',id,'b',cat).b FROM t;
-- rows: [["a"], ["a"], [null], ["b"], ["b"]]
SELECT array_distinct(tags) FROM t;
-- rows: [[["x", "y"]], [[]], [null], [["y", null]], [["z"]]]

-- case: groups, windows, joins and views, as in Hive
SELECT count(*),count(qty),count(distinct cat),sum(qty),avg(qty),min(name),max(d) FROM t;
-- rows: [[5, 4, 2, 100, 25.0, "", 19782]]
SELECT sum(price),avg(price),sum(score),sum(s),avg(s),max(s) FROM t;
-- rows: [[12365.61, 3091.4025, 12345678.9, 20.5, 6.833333333333333, "abc"]]
select avg(price), avg(qty) from t where id in (1,2,4);
-- rows: [[6.646667, 0.0]]
SELECT count(distinct cat,ok) FROM t;
-- rows: [[4]]
SELECT variance(qty),stddev(qty),var_samp(qty),stddev_samp(qty),std(price),var_pop(price) FROM t;
-- rows: [[1899.5, 43.583253664681806, 2532.6666666666665, 50.32560647092757, 5342.960080411302, 28547222.42086875]]
select variance(qty),stddev(qty),var_samp(qty),stddev_samp(qty) from t where id=1;
-- rows: [[0.0, 0.0, null, null]]
SELECT corr(qty,id),covar_pop(qty,id),covar_samp(qty,price) FROM t;
-- rows: [[0.7001767159332998, 48.25, 308522.3433333333]]
select count(*),sum(qty),collect_list(qty) from t where id>9;
-- rows: [[0, null, []]]
select cat,sort_array(collect_list(qty)),sort_array(collect_set(cat)) from t group by cat order by cat;
-- rows: [[null, [], []], ["a", [-7, 7], ["a"]], ["b", [0, 100], ["b"]]]
select cat,concat_ws(',',collect_list(name)) from t group by cat order by cat desc;
-- rows: [["b", ",é,b,c"], ["a", "Green tea, jam "], [null, ""]]
select cat,ok,count(*) c from t group by cat,ok with rollup order by cat,ok,c;
-- rows: [[null, null, 1], [null, null, 1], [null, null, 5], ["a", null, 2], ["a", false, 1], ["a", true, 1], ["b", null, 2], ["b", false, 1], ["b", true, 1]]
select cat,ok,count(*) c from t group by cat,ok with cube order by cat,ok,c;
-- rows: [[null, null, 1], [null, null, 1], [null, null, 1], [null, null, 5], [null, false, 2], [null, true, 2], ["a", null, 2], ["a", false, 1], ["a", true, 1], ["b", null, 2], ["b", false, 1], ["b", true, 1]]
select cat,grouping(cat) g,sum(qty) from t group by rollup(cat) order by g,cat;
-- rows: [[null, 0, null], ["a", 0, 0], ["b", 0, 100], [null, 1, 100]]
select id,-qty qty from t order by qty;
-- rows: [[3, null], [5, -100], [1, -7], [4, 0], [2, 7]]
select id,-qty qty from t order by qty+1;
-- rows: [[3, null], [5, -100], [1, -7], [4, 0], [2, 7]]
select id from t order by qty desc;
-- rows: [[5], [1], [4], [2], [3]]
select id from t order by qty;
-- rows: [[3], [2], [4], [1], [5]]
select id from t order by qty desc nulls first;
-- rows: [[3], [5], [1], [4], [2]]
select id from t order by id limit 1,2;
-- rows: [[2], [3]]
select id,qty from t sort by qty desc;
-- rows: [[5, 100], [1, 7], [4, 0], [2, -7], [3, null]]
select id,qty from t cluster by qty;
-- rows: [[3, null], [2, -7], [4, 0], [1, 7], [5, 100]]
select id,cat from t distribute by cat sort by cat,id desc;
-- rows: [[3, null], [2, "a"], [1, "a"], [5, "b"], [4, "b"]]
select id,x from t lateral view explode(tags) e as x;
-- rows: [[1, "x"], [1, "y"], [4, "y"], [4, null], [4, "y"], [5, "z"]]
select id,x from t lateral view outer explode(tags) e as x;
-- rows: [[1, "x"], [1, "y"], [2, null], [3, null], [4, "y"], [4, null], [4, "y"], [5, "z"]]
select id,p,x from t lateral view outer posexplode(nums) e as p,x;
-- rows: [[1, 0, 3], [1, 1, 1], [1, 2, 2], [2, null, null], [3, null, null], [4, 0, null], [4, 1, 5], [5, 0, -1]]
select id,k,v from t lateral view explode(attrs) e as k,v;
-- rows: [[1, "k", 1], [1, "j", 2], [4, "k", null], [5, "z", 9]]
select id,e.* from t lateral view inline(array(struct(id,cat),struct(qty,name))) e as a,b;
-- rows: [[1, 1, "a"], [1, 7, "Green tea"], [2, 2, "a"], [2, -7, " jam "], [3, 3, null], [3, null, null], [4, 4, "b"], [4, 0, ""], [5, 5, "b"], [5, 100, "é,b,c"]]
select id,x,y from t lateral view explode(tags) e as x lateral view explode(nums) f as y;
-- rows: [[1, "x", 3], [1, "x", 1], [1, "x", 2], [1, "y", 3], [1, "y", 1], [1, "y", 2], [4, "y", null], [4, "y", 5], [4, null, null], [4, null, 5], [4, "y", null], [4, "y", 5], [5, "z", -1]]
SELECT explode(tags) FROM t;
-- rows: [["x"], ["y"], ["y"], [null], ["y"], ["z"]]
SELECT posexplode(nums) FROM t;
-- rows: [[0, 3], [1, 1], [2, 2], [0, null], [1, 5], [0, -1]]
select id,row_number() over (order by qty),rank() over (order by cat),dense_rank() over (order by cat desc) from t order by id;
-- rows: [[1, 4, 2, 2], [2, 2, 2, 2], [3, 1, 1, 3], [4, 3, 4, 1], [5, 5, 4, 1]]
select id,sum(qty) over (partition by cat order by id),avg(price) over (order by cat),count(*) over () from t order by id;
-- rows: [[1, 7, 9.97, 5], [2, 0, 9.97, 5], [3, null, null, 5], [4, 0, 3091.4025, 5], [5, 100, 3091.4025, 5]]
select id,lag(qty) over (order by id),lead(qty,2,0) over (order by id),ntile(3) over (order by id) from t order by id;
-- rows: [[1, null, null, 1], [2, 7, 0, 1], [3, -7, 100, 2], [4, null, 0, 2], [5, 0, 0, 3]]
select id,first_value(qty) over (order by qty),last_value(qty) over (order by id),percent_rank() over (order by id),cume_dist() over (order by id) from t order by id;
-- rows: [[1, null, 7, 0.0, 0.2], [2, null, -7, 0.25, 0.4], [3, null, null, 0.5, 0.6], [4, null, 0, 0.75, 0.8], [5, null, 100, 1.0, 1.0]]
select id,last_value(qty,true) over (order by id) from t order by id;
-- rows: [[1, 7], [2, -7], [3, -7], [4, 0], [5, 100]]
select id,sum(qty) over (order by id rows between 1 preceding and 1 following),sum(id) over (order by qty range between 7 preceding and current row) from t order by id;
-- rows: [[1, 0, 5], [2, 0, 2], [3, -7, 3], [4, 100, 6], [5, 100, 5]]
select id,row_number() over (distribute by cat sort by qty desc),collect_list(qty) over (order by id) from t order by id;
-- rows: [[1, 1, [7]], [2, 2, [7, -7]], [3, 1, [7, -7]], [4, 2, [7, -7, 0]], [5, 1, [7, -7, 0, 100]]]
select a.id,b.id from t a left join t b on a.cat=b.cat and a.id<b.id order by 1,2;
-- rows: [[1, 2], [2, null], [3, null], [4, 5], [5, null]]
select a.id,b.id from t a join t b on a.cat<=>b.cat and a.id<=b.id order by 1,2;
-- rows: [[1, 1], [1, 2], [2, 2], [3, 3], [4, 4], [4, 5], [5, 5]]
select id from t where qty not in (select qty from t where id>2) order by id;
-- rows: []
select id from t a where exists (select 1 from t b where b.cat=a.cat and b.id>a.id) order by id;
-- rows: [[1], [4]]
select x from (select cat x from t except select 'a') u order by x;
-- rows: [[null], ["b"]]
with c as (select cat,max(price) m from t group by cat) select id from t join c on t.price=c.m order by id;
-- rows: [[1], [5]]
select distinct cat from t order by cat;
-- rows: [[null], ["a"], ["b"]]
SELECT sum(if(ok,1,0))/count(*),max(ok),sum(cast(ok as int)) FROM t;
-- rows: [[0.4, true, 2]]
select id from t where array_contains(tags,'y') or not array_contains(nums,5);
-- rows: [[1], [2], [3], [4], [5]]
SELECT stddev_pop(price),var_samp(price),stddev_samp(s),corr(price,qty),covar_pop(price,qty) FROM t;
-- rows: [[5342.960080411302, 38062963.227825, 5.251983752196243, 0.9936794453801602, 231391.7575]]
select d>=cast(d as string),count(*) from t group by d>=cast(d as string) order by 1;
-- rows: [[null, 1], [true, 4]]
select id from t where d in (select cast(d as string) from t) order by id;
-- rows: [[1], [2], [4], [5]]
select id from t where cast(d as string) in (select d from t) order by id;
-- rows: [[1], [2], [4], [5]]
select price/3 p,count(*) from t group by price/3 order by p;
-- rows: [[null, 1], [-0.016667, 1], [0.0, 1], [6.663333, 1], [4115.223333, 1]]

-- case: decimals and odd numbers, as in Hive
SELECT price/3.0 FROM t;
-- rows: [[6.663333], [-0.016667], [null], [0.0], [4115.223333]]
SELECT price/100 FROM t;
-- rows: [[0.1999], [-0.0005], [null], [0.0], [123.4567]]
SELECT price/id FROM t;
-- rows: [[19.99], [-0.025], [null], [0.0], [2469.134]]
SELECT price/big FROM t;
-- rows: [[6.6633333333333e-09], [0.05], [null], [null], [7.262158823529412e-06]]
SELECT cast(price/qty as string) FROM t;
-- rows: [["2.8557142857143"], ["0.0071428571429"], [null], [null], ["123.4567000000000"]]
SELECT cast(price*qty/100 as string) FROM t;
-- rows: [["1.399300"], ["0.003500"], [null], ["0.000000"], ["12345.670000"]]
SELECT cast((price+1)/7 as string) FROM t;
-- rows: [["2.998571"], ["0.135714"], [null], ["0.142857"], ["1763.810000"]]
SELECT cast(price/3/7 as string) FROM t;
-- rows: [["0.95190471"], ["-0.00238100"], [null], ["0.00000000"], ["587.88904757"]]
SELECT cast(qty/3.0 as string) FROM t;
-- rows: [["2.333333"], ["-2.333333"], [null], ["0.000000"], ["33.333333"]]
SELECT cast(qty*1.0/3 as string) FROM t;
-- rows: [["2.333333"], ["-2.333333"], [null], ["0.000000"], ["33.333333"]]
SELECT cast(price/-3 as string) FROM t;
-- rows: [["-6.663333"], ["0.016667"], [null], ["0.000000"], ["-4115.223333"]]
SELECT cast(round(price/7,2) as string) FROM t;
-- rows: [["2.86"], ["-0.01"], [null], ["0.00"], ["1763.67"]]
SELECT cast(round(price,1) as string) FROM t;
-- rows: [["20.0"], ["-0.1"], [null], ["0.0"], ["12345.7"]]
SELECT cast(round(price,4) as string) FROM t;
-- rows: [["19.9900"], ["-0.0500"], [null], ["0.0000"], ["12345.6700"]]
SELECT cast(round(score) as string) FROM t;
-- rows: [["3.0"], ["-3.0"], [null], ["0.0"], ["1.2345679E7"]]
SELECT cast(price%3 as string) FROM t;
-- rows: [["1.99"], ["-0.05"], [null], ["0.00"], ["0.67"]]
SELECT cast(price*price as string) FROM t;
-- rows: [["399.6001"], ["0.0025"], [null], ["0.0000"], ["152415567.7489"]]
SELECT cast(sign(price) as string) FROM t;
-- rows: [["1"], ["-1"], [null], ["0"], ["1"]]
SELECT cast(pow(qty,2) as string) FROM t;
-- rows: [["49.0"], ["49.0"], [null], ["0.0"], ["10000.0"]]
SELECT cast(ceiling(score) as string) FROM t;
-- rows: [["3"], ["-2"], [null], ["0"], ["12345679"]]
SELECT exp(s) FROM t;
-- rows: [[162754.79141900392], [4.4816890703380645], [null], [null], [1096.6331584284585]]
SELECT asin(qty) FROM t;
-- rows: [[null], [null], [null], [0.0], [null]]
SELECT round(score,id) FROM t;
-- rows: [[2.5], [-2.5], [null], [0.0], [12345678.9]]
SELECT qty/0.0 FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT score/0 FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT cast(1/0 as string);
-- rows: [[null]]
SELECT cast(cast(score as float) as double) FROM t;
-- rows: [[2.5], [-2.5], [null], [0.0], [12345679.0]]
SELECT cast('1.9' as int);
-- rows: [[1]]
SELECT cast('.5' as int);
-- rows: [[0]]
SELECT cast('+5' as int);
-- rows: [[5]]
SELECT cast('1e2' as decimal);
-- rows: [[100]]
SELECT cast(big/1000 as bigint) FROM t;
-- rows: [[3000000], [0], [null], [0], [1700000]]
SELECT cast(name as boolean) FROM t;
-- rows: [[true], [true], [null], [false], [true]]
SELECT cast(' false' as boolean);
-- rows: [[true]]
SELECT cast(price as float) FROM t;
-- rows: [[19.99], [-0.05], [null], [0.0], [12345.67]]

-- case: odd text and collections, as in Hive
SELECT concat(split(ts,' ')[1]) FROM t;
-- rows: [["10:20:30"], ["23:59:59.5"], [null], ["23:59:59"], ["00:00:00"]]
SELECT concat(regexp_replace(ts,'[-: ]','')) FROM t;
-- rows: [["20240131102030"], ["20240229235959.5"], [null], ["19691231235959"], ["20210103000000"]]
SELECT concat(lpad(score,12,'0')) FROM t;
-- rows: [["0000000002.5"], ["00000000-2.5"], [null], ["0000000000.0"], ["1.23456789E7"]]
SELECT concat(upper(score)) FROM t;
-- rows: [["2.5"], ["-2.5"], [null], ["0.0"], ["1.23456789E7"]]
SELECT concat(reverse(price)) FROM t;
-- rows: [["99.91"], ["50.0-"], [null], ["00.0"], ["76.54321"]]
SELECT concat(md5(score)) FROM t;
-- rows: [["8221435bcce913b5c2dc22eaf6cb6590"], ["3e8f96b7ad1d2d9790105b6c132bd41b"], [null], ["30565a8911a6bb487e3745c0ea3c8224"], ["b042d4ccb3c53a1f0311b941b743abdd"]]
SELECT concat(replace(ts,'-','')) FROM t;
-- rows: [["20240131 10:20:30"], ["20240229 23:59:59.5"], [null], ["19691231 23:59:59"], ["20210103 00:00:00"]]
SELECT instr(ts,'.5') FROM t;
-- rows: [[0], [20], [null], [0], [0]]
SELECT concat_ws(',',array());
-- rows: [[""]]
SELECT concat_ws(',',array(),'a');
-- rows: [[",a"]]
SELECT concat_ws(',',NULL,'a',NULL);
-- rows: [["a"]]
SELECT concat_ws(',',split(name,',')) FROM t;
-- rows: [["Green tea"], [" jam "], [""], [""], ["é,b,c"]]
SELECT initcap(name) FROM t;
-- rows: [["Green Tea"], [" Jam "], [null], [""], ["É,b,c"]]
SELECT locate('e',name,-1) FROM t;
-- rows: [[0], [0], [null], [0], [0]]
SELECT locate('e',name,NULL) FROM t;
-- rows: [[0], [0], [null], [0], [0]]
SELECT locate('e',name,40) FROM t;
-- rows: [[0], [0], [null], [0], [0]]
SELECT name like '%\\%' FROM t;
-- rows: [[false], [false], [null], [false], [false]]
SELECT 'a_b' like concat('a','\\_b');
-- rows: [[true]]
SELECT 'a\nb' like 'a%b';
-- rows: [[true]]
SELECT 'a\nb' like 'a_b';
-- rows: [[true]]
SELECT name not like 'G%' FROM t;
-- rows: [[false], [true], [null], [true], [true]]
SELECT trim('\ta ');
-- rows: [["\ta"]]
SELECT repeat(name,0) FROM t;
-- rows: [[""], [""], [null], [""], [""]]
SELECT rpad(name,0,'x') FROM t;
-- rows: [[""], [""], [null], [""], [""]]
SELECT regexp_replace(name,'','-') FROM t;
-- rows: [["-G-r-e-e-n- -t-e-a-"], ["- -j-a-m- -"], [null], ["-"], ["-é-,-b-,-c-"]]
SELECT regexp_replace(name,'e','\\\\') FROM t;
-- rows: [["Gr\\\\n t\\a"], [" jam "], [null], [""], ["é,b,c"]]
SELECT regexp_extract(name,'(x)|(G)',1) FROM t;
-- rows: [[null], [""], [null], [""], [""]]
SELECT split('abc','(?=b)');
-- rows: [[["a", "bc"]]]
SELECT chr(256);
-- rows: [["\u0000"]]
SELECT chr(200);
-- rows: [["È"]]
SELECT decode(unhex('41'),'UTF-8');
-- rows: [["A"]]
SELECT length(encode(name,'UTF-8')) FROM t;
-- rows: [[9], [5], [null], [0], [6]]
SELECT hex(s) FROM t;
-- rows: [["3132"], ["312E35"], [null], ["616263"], ["303037"]]
SELECT printf('%.1f',price) FROM t;
-- rows: [["20.0"], ["-0.1"], ["n"], ["0.0"], ["12345.7"]]
SELECT printf('%s',d) FROM t;
-- rows: [["2024-01-31"], ["2024-02-29"], ["null"], ["1969-12-31"], ["2021-01-03"]]
SELECT translate(name,'ee','12') FROM t;
-- rows: [["Gr11n t1a"], [" jam "], [null], [""], ["é,b,c"]]
SELECT octet_length(name) FROM t;
-- rows: [[9], [5], [null], [0], [6]]
SELECT get_json_object('{"a":"x"}','$');
-- rows: [["{\"a\":\"x\"}"]]
SELECT get_json_object('{"a":{"z":1,"b":2}}','$.a');
-- rows: [["{\"z\":1,\"b\":2}"]]
SELECT size(array(NULL));
-- rows: [[1]]
SELECT map(1,'a')[1];
-- rows: [["a"]]
SELECT attrs[cat] FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT split(name,',')[qty] FROM t;
-- rows: [[null], [null], [null], [""], [null]]
SELECT struct(1,2)=struct(1,2);
-- rows: [[true]]
SELECT (id,cat) in ((1,'a')) FROM t;
-- rows: [[true], [false], [false], [false], [false]]
SELECT hex(-1);
-- rows: [["FFFFFFFFFFFFFFFF"]]
SELECT e()*0;
-- rows: [[0.0]]

-- case: what only Spark runs, as there
SELECT price div 2 FROM t;
-- rows: [[9], [0], [null], [0], [6172]]
SELECT cast(ts as bigint) FROM t;
-- rows: [[1706696430], [1709251199], [null], [-1], [1609632000]]
SELECT cast(ts as double) FROM t;
-- rows: [[1706696430.0], [1709251199.5], [null], [-1.0], [1609632000.0]]
SELECT cast(big as timestamp) FROM t;
-- rows: [[3000000000000], [-1000], [null], [0], [1700000000000]]
SELECT cast(score as timestamp) FROM t;
-- rows: [[2500], [-2500], [null], [0], [12345678900]]
SELECT cast(d as int) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT try_cast(s as int) FROM t;
-- rows: [[12], [null], [null], [null], [7]]
SELECT nvl2(cat,1,0) FROM t;
-- rows: [[1], [1], [0], [1], [1]]
SELECT length(qty) FROM t;
-- rows: [[1], [2], [null], [1], [3]]
SELECT length(score) FROM t;
-- rows: [[3], [4], [null], [3], [12]]
SELECT length(ts) FROM t;
-- rows: [[19], [21], [null], [19], [19]]
SELECT substring(name from 2 for 2) FROM t;
-- rows: [["re"], ["ja"], [null], [""], [",b"]]
SELECT left(name,2) FROM t;
-- rows: [["Gr"], [" j"], [null], [""], ["é,"]]
SELECT qty rlike '^-' FROM t;
-- rows: [[false], [true], [null], [false], [false]]
SELECT to_date(dt,'yyyyMMdd') FROM t;
-- rows: [[19753], [19782], [null], [-1], [18630]]
SELECT date_trunc('hour',ts) FROM t;
-- rows: [[1706695200000], [1709247600000], [null], [-3600000], [1609632000000]]
SELECT date_trunc('week',d) FROM t;
-- rows: [[1706486400000], [1708905600000], [null], [-259200000], [1609113600000]]
SELECT date_trunc('MM',ts) FROM t;
-- rows: [[1704067200000], [1706745600000], [null], [-2678400000], [1609459200000]]
SELECT from_unixtime(big/1000) FROM t;
-- rows: [["1970-02-04 17:20:00"], ["1970-01-01 00:00:00"], [null], ["1970-01-01 00:00:00"], ["1970-01-20 16:13:20"]]
SELECT to_timestamp('2024-01-31');
-- rows: [[1706659200000]]
SELECT to_timestamp(big) FROM t;
-- rows: [[3000000000000], [-1000], [null], [0], [1700000000000]]
SELECT '2024-01-31'+interval 1 day;
-- rows: [[1706745600000]]
SELECT extract(dow from d) FROM t;
-- rows: [[4], [5], [null], [4], [1]]
SELECT cardinality(tags) FROM t;
-- rows: [[2], [0], [-1], [3], [1]]
SELECT element_at(nums,1) FROM t;
-- rows: [[3], [null], [null], [null], [-1]]
SELECT element_at(nums,-1) FROM t;
-- rows: [[2], [null], [null], [5], [-1]]
SELECT element_at(attrs,'k') FROM t;
-- rows: [[1], [null], [null], [null], [null]]
SELECT slice(nums,2,5) FROM t;
-- rows: [[[1, 2]], [[]], [null], [[5]], [[]]]
SELECT slice(nums,-2,1) FROM t;
-- rows: [[[1]], [[]], [null], [[null]], [[]]]
SELECT slice(nums,-5,4) FROM t;
-- rows: [[[]], [[]], [null], [[]], [[]]]
SELECT sort_array(nums,false) FROM t;
-- rows: [[[3, 2, 1]], [[]], [null], [[5, null]], [[-1]]]
SELECT array_union(tags,array('x')) FROM t;
-- rows: [[["x", "y"]], [["x"]], [null], [["y", null, "x"]], [["z", "x"]]]
SELECT array_max(nums) FROM t;
-- rows: [[3], [null], [null], [5], [-1]]
SELECT array_min(nums) FROM t;
-- rows: [[1], [null], [null], [5], [-1]]
SELECT array_position(tags,'y') FROM t;
-- rows: [[2], [0], [null], [1], [0]]
SELECT array_append(tags,'q') FROM t;
-- rows: [[["x", "y", "q"]], [["q"]], [null], [["y", null, "y", "q"]], [["z", "q"]]]
select cat,count(*) c from t group by 1 order by 1;
-- rows: [[null, 1], ["a", 2], ["b", 2]]
select cat,sum(qty) q from t group by cat having q>0;
-- rows: [["b", 100]]
select cat,sum(qty) qty from t group by cat having qty>0;
-- rows: [["b", 100]]
SELECT id,explode(split(name,',')) FROM t;
-- rows: [[1, "Green tea"], [2, " jam "], [4, ""], [5, "é"], [5, "b"], [5, "c"]]
select x from (select score x from t union all select name from t) u order by x;
-- rows: [[null], [null], [""], [" jam "], ["-2.5"], ["0.0"], ["1.23456789E7"], ["2.5"], ["Green tea"], ["é,b,c"]]
SELECT max_by(id,qty),min_by(name,qty) FROM t;
-- rows: [[5, " jam "]]
SELECT try_cast('1.5' as int);
-- rows: [[null]]
SELECT try_cast(name as boolean) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT date_add(d,'1') FROM t;
-- rows: [[19754], [19783], [null], [0], [18631]]
SELECT dayofyear(d) FROM t;
-- rows: [[31], [60], [null], [365], [3]]
SELECT timestampdiff(DAY,d,ts) FROM t;
-- rows: [[0], [0], [null], [0], [0]]
SELECT timestampadd(MONTH,1,d) FROM t;
-- rows: [[1709164800000], [1711670400000], [null], [2592000000], [1612310400000]]
SELECT position('e' in name) FROM t;
-- rows: [[3], [0], [null], [0], [0]]
SELECT substr(name,1.9,2) FROM t;
-- rows: [["Gr"], [" j"], [null], [""], ["é,"]]
SELECT substr(name,'2') FROM t;
-- rows: [["reen tea"], ["jam "], [null], [""], [",b,c"]]
SELECT to_json(attrs) FROM t;
-- rows: [["{\"k\":1,\"j\":2}"], [null], [null], ["{\"k\":null}"], ["{\"z\":9}"]]
SELECT to_json(array(price)) FROM t;
-- rows: [["[19.99]"], ["[-0.05]"], ["[null]"], ["[0.00]"], ["[12345.67]"]]
SELECT regexp_extract_all('a1b2','([a-z])');
-- rows: [[["a", "b"]]]
SELECT overlay(name placing 'x' from 2) FROM t;
-- rows: [["Gxeen tea"], [" xam "], [null], ["x"], ["éxb,c"]]
SELECT startswith(name,'G') FROM t;
-- rows: [[true], [false], [null], [false], [false]]
SELECT right(name,-1) FROM t;
-- rows: [[""], [""], [null], [""], [""]]
SELECT array_position(tags,NULL) FROM t;
-- rows: [[null], [null], [null], [null], [null]]
SELECT array_append(tags,NULL) FROM t;
-- rows: [[["x", "y", null]], [[null]], [null], [["y", null, "y", null]], [["z", null]]]
SELECT array_prepend(tags,'q') FROM t;
-- rows: [[["q", "x", "y"]], [["q"]], [null], [["q", "y", null, "y"]], [["q", "z"]]]
SELECT map_from_arrays(array('a'),array(1));
-- rows: [[{"a": 1}]]
SELECT array_max(tags) FROM t;
-- rows: [["y"], [null], [null], ["y"], ["z"]]
SELECT ifnull(cat,'z') FROM t;
-- rows: [["a"], ["a"], ["z"], ["b"], ["b"]]
SELECT approx_count_distinct(cat),bool_and(ok),bit_or(qty),any_value(1),median(qty) FROM t;
-- rows: [[2, false, -1, 1, 3.5]]
SELECT count(qty,cat) FROM t;
-- rows: [[4]]
