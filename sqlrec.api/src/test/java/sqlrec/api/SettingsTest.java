package sqlrec.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
  @Test
  void anEmptySettingIsUnset() {
    Settings settings = Settings.of(Map.of("REST_SERVER_PORT", "", "PARALLELISM_EXEC", "FALSE"));
    assertThat(settings.get(Settings.REST_SERVER_PORT)).isEqualTo(30001);
    assertThat(settings.get(Settings.PARALLELISM_EXEC)).isFalse();
  }

  @Test
  void malformedSettingIsNamed() {
    assertThatThrownBy(() -> Settings.of(Map.of("REST_SERVER_PORT", "70000")))
        .hasMessage("REST_SERVER_PORT is '70000': expected a whole number from 0 to 65535");
    assertThatThrownBy(() -> Settings.of(Map.of("DEBUG_PRINT", "yes")))
        .hasMessage("DEBUG_PRINT is 'yes': expected true or false");
  }
}
