package sqlrec.runtime.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArtifactTest {
  @ParameterizedTest
  @CsvSource({
    "ranker.jar, ranker",
    "ranker-1.2.JAR, ranker",
    "ranker-v2.jar, ranker",
    "ranker_3.jar, ranker",
    "re-rank-1-SNAPSHOT.jar, re-rank",
    "ranker-1.0-jar-with-dependencies.jar, ranker",
    "rec-2tower.jar, rec-2tower",
    "rec-3-gram.jar, rec-3-gram",
    "排序.jar, 排序",
    "a;b (1).jar, a_b_1_"
  })
  void aPlainJarIsNamedAfterItsFileLessTheVersion(String file, String name) {
    assertThat(Artifact.nameOf(file)).isEqualTo(name);
  }
}
