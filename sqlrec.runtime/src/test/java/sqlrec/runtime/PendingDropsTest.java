package sqlrec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PendingDropsTest extends EngineFixture {
  @Test
  void aNoteOfANewerFormatIsRefusedAndLeftAsItIs() throws Exception {
    Path note = Files.writeString(dataFolder.resolve("dropping"), "format=2\ndefault/items\n");

    assertThatThrownBy(() -> sql("DROP TABLE kv")).hasMessageContaining("run the newer SQLRec");
    assertThat(note).hasContent("format=2\ndefault/items");
  }
}
