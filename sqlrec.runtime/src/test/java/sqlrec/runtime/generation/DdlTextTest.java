package sqlrec.runtime.generation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.runtime.definition.DdlText;

class DdlTextTest {
  @ParameterizedTest
  @CsvSource({
    "url, redis://:a@b/c@host:1/0, redis://:******@host:1/0",
    "url, redis://:a;x=b@host:1/0, redis://:******@host:1/0",
    "url, jdbc:sqlserver://h:1;user=me@corp, jdbc:sqlserver://h:1;user=me@corp",
    "url, jdbc:postgresql://h:1/d?user=me@corp&password=a@b;c&ssl=true, jdbc:postgresql://h:1/d?user=me@corp&password=******&ssl=true",
    "url, jdbc:h2:mem:x;PASSWORD=a&b;MODE=MySQL, jdbc:h2:mem:x;PASSWORD=******;MODE=MySQL",
    "uri, mongodb://u:p@h/?appName=a@b, mongodb://u:******@h/?appName=a@b",
    "url, http://h/predict?api_key=$1&a=b, http://h/predict?api_key=******&a=b",
    "url, https://h/@name, https://h/@name",
    "url, https://key@h/a, https://******@h/a",
    "url, redis://${secret:a}@h, redis://${secret:a}@h",
    "url, redis://me:${secret:a}@h, redis://me:${secret:a}@h",
    "url, redis://${secret:me}:${secret:a}@h, redis://${secret:me}:${secret:a}@h",
    "url, redis://me:b${secret:a}@h, redis://me:******@h",
    "password, ${secret:a}, ${secret:a}",
    "properties.ssl.keystore.key, -----BEGIN, ******"
  })
  void aSecretIsMaskedWholeAndNothingElseIs(String option, String value, String shown) {
    assertThat(DdlText.masked(option, value)).isEqualTo(shown);
  }
}
