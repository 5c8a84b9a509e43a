package sqlrec.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.Script;

class FileCatalogStoreTest {
  @TempDir Path folder;
  private final FileCatalogStore store = new FileCatalogStore();

  private Catalog open(Path schema) {
    return store.open(Settings.of(Map.of("SQL_SCHEMA_DIR", schema.toString(), "NAME", "feed")));
  }

  @Test
  void appliesOnlyWhenAFolderIsSet() {
    assertThat(store.appliesTo(Settings.of(Map.of("SQL_SCHEMA_DIR", "sql")))).isTrue();
    assertThat(store.appliesTo(Settings.of(Map.of("SQL_SCHEMA_DIR", "")))).isFalse();
  }

  @Test
  void eachLoadGivesTheFilesAsTheyAreThen() throws IOException {
    Path second = Files.writeString(folder.resolve("b.sql"), "CREATE API ${NAME} WITH f");
    try (Catalog catalog = open(folder)) {
      Script api =
          new Script(new SqlText("CREATE API feed WITH f", second.toString(), 1, 1), "default");
      assertThat(catalog.load()).containsExactly(api);

      Files.writeString(folder.resolve("a.sql"), "CREATE DATABASE d");
      assertThat(catalog.load()).hasSize(2).endsWith(api);
    }
  }

  @Test
  void aMissingFolderIsNamed() {
    try (Catalog catalog = open(folder.resolve("gone"))) {
      assertThatThrownBy(catalog::load)
          .hasMessage("SQL_SCHEMA_DIR: folder " + folder.resolve("gone") + " does not exist");
    }
  }

  @Test
  void nothingCanBeStored() {
    try (Catalog catalog = open(folder)) {
      assertThat(catalog.isWritable()).isFalse();
      assertThatThrownBy(() -> catalog.store(List.of(), List.of()))
          .hasMessageContaining("change the files in " + folder);
    }
  }
}
