package sqlrec.inventory;

import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.cyclonedx.model.Component;

/**
 * Another project's work that ships, whole or in part.
 *
 * @param notices the texts of its own licence and notice files
 * @param holders the installation's files and folders that hold it
 */
record Library(Component component, List<String> notices, SortedSet<String> holders) {
  Library(Component component, Collection<String> notices, String holder) {
    this(component, List.copyOf(notices), new TreeSet<>(List.of(holder)));
  }
}
