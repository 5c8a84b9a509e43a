package sqlrec.api.dialect;

import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.function.ScalarFunction;

/**
 * A dialect that a bundle adds, registered as a service. It says how its SQL differs from ours, and
 * the engine's one grammar does the rest, so every statement of ours works in it.
 *
 * <p>A statement passes {@link #lexicon}, {@link #rewrite}, the grammar, and then {@link
 * #translate}. All of that happens when it compiles, on any thread. A method refuses a construct by
 * throwing {@link sqlrec.api.SqlRecException}.
 */
@ConsumerType
public interface Translator {
  /** In lower case, and not {@code default}. Of two with one name, the higher-ranked wins. */
  String name();

  /** Other names, in lower case. */
  default List<String> aliases() {
    return List.of();
  }

  /** Flink's name for the dialect, if a gateway can be given its statements as they are written. */
  default Optional<String> nameInFlink() {
    return Optional.empty();
  }

  /** How text is cut into tokens. */
  default Lexicon lexicon() {
    return Lexicon.OURS;
  }

  /** The value of a string whose backslashes the lexicon makes escapes. */
  default String unescape(String content) {
    return content;
  }

  /** Turns the dialect's own syntax into ours, in a statement that may hold a query. */
  default void rewrite(Tokens statement) {}

  /** What a call of an operator or a function means here. Its arguments are translated already. */
  default Term translate(Term.Call call) {
    return call;
  }

  /** What a translated term means after WHERE, ON, HAVING, QUALIFY or WHEN. */
  default Term condition(Term term) {
    return term;
  }

  /**
   * The name of a selected expression that is no plain column and has no alias.
   *
   * @param written before translation
   * @param text as it stands in the statement
   * @param position in the select list, from 0
   */
  default Optional<String> columnName(Term written, String text, int position) {
    return Optional.empty();
  }

  /** Refuses a {@code SET} that on its server would change answers. Ours only makes a variable. */
  default void checkSetting(String name, String value) {}

  /** Whether NULL sorts before every value. In our dialect it sorts after them. */
  default boolean isNullLowest() {
    return false;
  }

  /**
   * Whether a name within an expression of ORDER BY is a column of FROM before it is an alias. A
   * name alone is always the alias.
   */
  default boolean sortsByInputColumns() {
    return false;
  }

  /**
   * A function from text to text, by whose result text is compared, sorted and grouped. With none,
   * every code point counts.
   */
  default Optional<ScalarFunction> collationKey() {
    return Optional.empty();
  }
}
