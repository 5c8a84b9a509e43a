package sqlrec.runtime.generation;

import java.util.List;
import sqlrec.api.catalog.Definition;
import sqlrec.compiler.program.Program;

/**
 * A change to the catalog.
 *
 * @param compiled programs of changed functions that are compiled already
 */
public record Edit(List<Entry> changed, List<Definition.Key> removed, List<Program> compiled) {
  public static final Edit NONE = new Edit(List.of(), List.of(), List.of());

  public static Edit put(Entry entry) {
    return new Edit(List.of(entry), List.of(), List.of());
  }

  public static Edit remove(List<Definition.Key> keys) {
    return new Edit(List.of(), keys, List.of());
  }
}
