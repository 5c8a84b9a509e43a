package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sqlrec.api.Settings;
import sqlrec.runtime.service.ModelFolders;
import sqlrec.runtime.service.ModelProviders;

class CopiedDataFolderTest extends ModelFixture {
  private static final String SERVE = "CREATE SERVICE s ON MODEL m CHECKPOINT = 'a'";

  private String open = "original";

  @Override
  TestEngine newEngine(ModelProviders models) {
    return new TestEngine(folder.resolve(open), settings, models);
  }

  @Test
  void aCopyTrainsAndDropsItsOwnCheckpointsAndLeavesTheOriginalWhole() throws IOException {
    checkpoint("a", "2");
    client.execute(SERVE);
    openACopy();

    assertThat(column("CALL call_service('s', t)", 3)).containsExactly(2.0, 4.0, 6.0);
    String path = "'MODEL_PATH' = '" + folder.resolve("copy/models/m") + "'";
    assertThat(column("DESCRIBE MODEL m", 0).getFirst()).asString().contains(path);
    assertThat(engine.inspect().checkpoint("m", "a").modelDdl()).contains(path);
    assertThat(engine.inspect().service("s").modelDdl()).contains(path);
    client.execute("DROP SERVICE s");
    checkpoint("a", "5");
    client.execute("TRAIN MODEL m CHECKPOINT = 'b' ON t");
    assertThat(folder.resolve("copy/models/m").toFile().list()).containsOnly("a", "b");
    client.execute("DROP MODEL m");
    assertThat(folder.resolve("copy/models/m")).doesNotExist();

    open = "original";
    restart();
    assertThat(folder.resolve("original/models/m").toFile().list()).containsOnly("a");
    assertThat(column("CALL call_service('s', t)", 3)).containsExactly(2.0, 4.0, 6.0);
  }

  @Test
  void anUntrainedModelFollowsItsDataFolderWhateverTheSettingsThenSay() throws IOException {
    settings.put("MODEL_BASE_PATH", folder.resolve("base").toString());
    restart();
    engine.apply("CREATE MODEL m (x DOUBLE, z INT) WITH ('model' = 'scale')");
    openACopy();

    checkpoint("a", "2");

    assertThat(folder.resolve("copy/models/m/a")).isDirectory();
    assertThat(folder.resolve("original/models/m")).doesNotExist();
  }

  @Test
  void aFolderThatWasChosenStaysWhereItIs() throws IOException {
    settings.put("MODEL_BASE_PATH", folder.resolve("base").toString());
    restart();
    String chosen = folder.resolve("gone/models/given").toString();
    client.execute("CREATE MODEL given WITH ('model' = 'scale', 'MODEL_PATH' = '" + chosen + "')");
    client.execute("CREATE MODEL based WITH ('model' = 'scale')");
    Files.createDirectories(folder.resolve("original/models/given"));
    settings.remove("MODEL_BASE_PATH");
    openACopy();

    assertThat(described("MODEL given")).containsEntry("MODEL_PATH", chosen);
    assertThat(described("MODEL based"))
        .containsEntry("MODEL_PATH", folder.resolve("base/based").toString());
  }

  @Test
  void aCatalogThatReplicasShareKeepsTheAbsolutePath() {
    Map<String, String> replica =
        Map.of(Settings.DATA_DIR.name(), folder.toString(), "META_DB_URL", "jdbc:postgresql:shop");
    ModelFolders folders = new ModelFolders(Settings.of(replica), null);

    assertThat(folders.toStored("m", folders.standard("m")))
        .isEqualTo(folder.resolve("models/m").toString());
  }

  private void openACopy() throws IOException {
    stop();
    Path original = folder.resolve(open);
    open = "copy";
    try (Stream<Path> files = Files.walk(original)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(open).resolve(original.relativize(file)));
      }
    }
    start();
  }
}
