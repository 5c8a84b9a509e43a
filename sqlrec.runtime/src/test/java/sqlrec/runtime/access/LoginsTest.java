package sqlrec.runtime.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.Settings;
import sqlrec.api.engine.Authenticator;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Credentials;
import sqlrec.api.engine.Role;

class LoginsTest implements Authenticator {
  private boolean hasUsers;

  @Override
  public boolean isConfigured(Settings settings) {
    return hasUsers;
  }

  @Override
  public Optional<Caller> authenticate(Credentials credentials, Settings settings) {
    return Optional.empty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSessionFromBeforeTheFirstUserMustLogInToo(boolean isLocal) {
    Logins logins = new Logins(List.of(this), Settings.of(Map.of()));
    Caller early = logins.authenticate(new Credentials.None(), isLocal);
    assertThat(logins.current(early).role()).isEqualTo(isLocal ? Role.ADMIN : Role.DEVELOPER);

    hasUsers = true;
    logins.review();

    assertThatThrownBy(() -> logins.current(early)).hasMessageContaining("needs a token");
    assertThat(logins.current(Caller.LOCAL)).isEqualTo(Caller.LOCAL);
  }
}
