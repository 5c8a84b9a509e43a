package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadAndExportTest extends OfflineFixture {
  private static final String COLUMNS =
      "(s STRING, i INT, d DOUBLE, m DECIMAL(10, 2), b BOOLEAN, day DATE, ts TIMESTAMP, a ARRAY<STRING>)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'~/x.csv'",
        "'~/x.csv.gz'",
        "'~/x.parquet'",
        "'~/x.jsonl'",
        "'~/x' OPTIONS(format='parquet')",
        "'~/x/' OPTIONS(delimiter='|', quote='#', null_value='NA', header=false)",
        "'~/x.csv' OPTIONS(delimiter='::')"
      })
  void whatIsExportedLoadsBackTheSame(String target) {
    run("CREATE TABLE a " + COLUMNS + "; CREATE TABLE b " + COLUMNS);
    run(
        """
        INSERT INTO a VALUES
          ('a,"b"|#', -1, 0.1, 12.5, TRUE, DATE '2024-02-01', TIMESTAMP '2024-02-01 03:04:05.678', ARRAY['x,y']);
        INSERT INTO a (s) VALUES (''), ('null'), ('NA'), (' '), ('two
        lines'), ('名'), ('a:'), (':'), (':a::b'), (NULL)""");

    run(
        "SELECT * FROM a INTO OUTFILE "
            + target
            + "; LOAD DATA INFILE "
            + target.replaceFirst("^('.*?')", "$1 INTO TABLE b"));

    assertThat(run("SELECT * FROM b")).hasSize(11).isEqualTo(run("SELECT * FROM a"));
  }

  @Test
  void aNumberInATimestampColumnCountsMillisecondsUnlessAnOptionSaysOtherwise() throws IOException {
    save("e.csv", "ts\n1700000000\n");
    run("CREATE TABLE e (ts TIMESTAMP); LOAD DATA INFILE '~/e.csv' INTO TABLE e");
    run("LOAD DATA INFILE '~/e.csv' INTO TABLE e OPTIONS(mode='append', time_unit='seconds')");

    assertThat(run("SELECT ts FROM e")).containsExactly("1700000000", "1700000000000");
  }

  @Test
  void anOnlineLoadFollowsItsMode() throws IOException {
    save("a.csv", "id,name\n1,a\n");
    run("INSERT INTO t VALUES (9, 'old')");

    assertThatThrownBy(() -> run("LOAD DATA INFILE '~/a.csv' INTO TABLE t"))
        .hasMessageContaining("table `t`: it has rows already");
    assertThat(
            run("LOAD DATA INFILE '~/a.csv' INTO TABLE t OPTIONS(mode='append'); SELECT id FROM t"))
        .containsExactly("9", "1");
    assertThat(
            run(
                "LOAD DATA INFILE '~/a.csv' INTO TABLE t OPTIONS(mode='overwrite'); SELECT id FROM t"))
        .containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({"embedded, overwrite, x", "embedded, append, null", "filesystem, append, x"})
  void aBadRowIsNamedAndLeavesAnOnlineTableAsItWas(String connector, String mode, String bad)
      throws IOException {
    save("bad.csv", "id,name\n\n" + "1,x\n".repeat(12_000) + bad + ",x\n");
    run(
        "CREATE TABLE k (id BIGINT PRIMARY KEY NOT ENFORCED, name STRING) WITH ('connector' = '"
            + connector
            + "')");
    run("INSERT INTO k VALUES (1, 'old')");

    assertThatThrownBy(
            () -> run("LOAD DATA INFILE '~/bad.csv' INTO TABLE k OPTIONS(mode='" + mode + "')"))
        .hasMessageContaining("bad.csv, line 12003: column `id`");
    assertThat(run("SELECT * FROM k")).containsExactly("1|old");
  }

  @Test
  void anEventWithoutTheTimeThatItsTableNeedsIsNamed() throws IOException {
    save("e.csv", "k,ts\n" + "a,1\n".repeat(6000) + "a,\n");
    run(
        "CREATE TABLE e (k STRING, ts TIMESTAMP, INDEX(KEY=k, TS=ts, TTL=36500d, TTL_TYPE=absolute))");

    assertThatThrownBy(() -> run("LOAD DATA INFILE '~/e.csv' INTO TABLE e"))
        .hasMessageContaining("e.csv, line 6002: column `ts`: it is NULL");
    assertThat(run("SELECT * FROM e")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "Infinity"})
  void aNumberThatAnEmbeddedTableCannotHoldIsNamedWithItsPlace(String number) throws IOException {
    save("e.csv", "score\n1.5\n" + number + "\n");
    run("CREATE TABLE e (score DOUBLE)");

    assertThatThrownBy(() -> run("LOAD DATA INFILE '~/e.csv' INTO TABLE e"))
        .hasMessageContainingAll("e.csv, line 3: column `score`", number);
    assertThat(run("SELECT * FROM e")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"online", "offline"})
  void anEmptyFileOverwritesNothingButAHeaderAloneDoes(String mode) throws IOException {
    String load = "LOAD DATA INFILE '~/e.csv' INTO TABLE t OPTIONS(mode='overwrite')";
    run("SET @@execute_mode = '" + mode + "'; INSERT INTO t VALUES (9, 'old')");
    save("e.csv", "");

    assertThatThrownBy(() -> run(load)).hasMessageContaining("e.csv is empty");
    assertThat(run("SELECT * FROM t")).containsExactly("9|old");

    save("e.csv", "id,name\n");
    assertThat(run(load + "; SELECT * FROM t")).isEmpty();
  }

  @Test
  void anExportToAFileFollowsItsMode() {
    Path file = files.resolve("o.csv");
    run("SELECT 1 AS n INTO OUTFILE '~/o.csv'");

    assertThatThrownBy(() -> run("SELECT 2 AS n INTO OUTFILE '~/o.csv'"))
        .hasMessageContaining("exists already");
    assertThatThrownBy(() -> run("SELECT 2 AS other INTO OUTFILE '~/o.csv' OPTIONS(mode='append')"))
        .hasMessageContaining("its first line is not the header other");
    run("SELECT 2 AS n INTO OUTFILE '~/o.csv' OPTIONS(mode='append')");
    assertThat(file).hasContent("n\n1\n2\n");
    run("SELECT 3 AS n INTO OUTFILE '~/o.csv' OPTIONS(mode='overwrite')");
    assertThat(file).hasContent("n\n3\n");
  }

  @Test
  void anOverwriteOfAFolderRemovesOnlyWhatExportsWrote() throws IOException {
    run(
        "SELECT 1 AS n INTO OUTFILE '~/out'; SELECT 2 AS n INTO OUTFILE '~/out' OPTIONS(mode='append')");
    assertThat(filesIn(files)).hasSize(2);
    run("SELECT 3 AS n INTO OUTFILE '~/out' OPTIONS(mode='overwrite')");
    assertThat(filesIn(files)).hasSize(1);
    save("out/thesis.txt", "mine");

    assertThatThrownBy(() -> run("SELECT 4 AS n INTO OUTFILE '~/out' OPTIONS(mode='overwrite')"))
        .hasMessageContaining("thesis.txt, which no export wrote");
    assertThat(filesIn(files)).hasSize(2);
  }

  @Test
  void aFailedExportLeavesTheOldFile() throws IOException {
    save("o.csv", "old");
    run("INSERT INTO t VALUES (1, 'x')");

    assertThatThrownBy(
            () ->
                run(
                    "SELECT CAST(name AS INT) FROM t INTO OUTFILE '~/o.csv' OPTIONS(mode='overwrite')"))
        .hasMessageContaining("'x'");
    assertThat(files.resolve("o.csv")).hasContent("old");
    assertThat(filesIn(files)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '^',
      textBlock =
          """
          LOAD DATA INFILE 'f' INTO t # expected TABLE
          LOAD DATA INFILE '' INTO TABLE t # expected a path
          LOAD DATA INFILE 'f' INTO TABLE nope # nope
          LOAD DATA INFILE 's3://b/f' INTO TABLE t # s3://, which is not supported
          LOAD DATA INFILE 'f' INTO TABLE t OPTIONS(delimeter=';') # no option `delimeter`
          LOAD DATA INFILE 'f' INTO TABLE t OPTIONS(quote=';;') # expected one character
          LOAD DATA INFILE 'f' INTO TABLE t OPTIONS(mode='merge') # mode is 'merge'
          LOAD DATA INFILE 'f' INTO TABLE t OPTIONS(format='orc') # 'orc' is not supported
          LOAD DATA INFILE 'f' INTO TABLE t OPTIONS(header=true, HEADER=false) # given twice
          LOAD DATA INFILE 'f' INTO TABLE t OPTIONS(header=true # expected a comma
          LOAD DATA INFILE 'f' INTO TABLE t OPTIONS(deep_copy=false) # needs @@execute_mode
          SELECT nope FROM t INTO OUTFILE '~/f' # nope
          SELECT id INTO OUTFILE '~/f' FROM t # goes at the end
          SET @@execute_mode = 'request' # expected online or offline
          SET @@job_concurrency = 0 # expected a whole number from 1
          SET @@sync_jobs = true # no option `@@sync_jobs`
          SET @@global.sync_job = true # @@global is not supported
          SHOW JOB x # expected a job's number
          SHOW JOBLOG 99 # no job 99
          """)
  void aBadStatementIsRefusedBeforeItBecomesAJob(String statement, String error) {
    assertThatThrownBy(() -> run(statement)).hasMessageContaining(error);
    assertThat(run("SHOW JOBS")).isEmpty();
  }
}
