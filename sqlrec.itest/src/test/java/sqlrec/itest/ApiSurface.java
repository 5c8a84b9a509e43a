package sqlrec.itest;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.header.Attrs;
import aQute.bnd.header.Parameters;
import aQute.bnd.osgi.Instructions;
import aQute.bnd.osgi.Processor;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import aQute.bnd.service.diff.Tree;
import aQute.bnd.service.diff.Type;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * What a bundle exports, as bnd's baselining sees it, in a text that can be reviewed. Each line is
 * an element, indented under its owner, with how much of a change it is to add and to remove it.
 */
record ApiSurface(String text) {
  private static final String INDENT = "  ";

  static ApiSurface of(Path bundle) throws Exception {
    StringBuilder text = new StringBuilder();
    print(new DiffPluginImpl().tree(bundle.toFile()).get("<api>"), "", text);
    return new ApiSurface(text.toString());
  }

  /** Every break, whatever the versions say, and every addition that a version does not show. */
  List<String> faultsAgainst(ApiSurface release) throws Exception {
    Tree now = tree();
    Tree then = release.tree();
    List<String> faults = new ArrayList<>();
    try (Processor reporter = new Processor()) {
      Baseline baseline = new Baseline(reporter, new DiffPluginImpl());
      Instructions all = new Instructions("*");
      for (Baseline.Info info : baseline.baseline(now, exports(now), then, exports(then), all)) {
        List<String> breaks = breaks(info.packageDiff, "").toList();
        faults.addAll(breaks);
        if (breaks.isEmpty() && info.mismatch) {
          faults.add(info.packageName + " has changed, so needs @Version " + info.suggestedVersion);
        }
      }
    }
    return faults;
  }

  private static Stream<String> breaks(Diff diff, String owner) {
    String name = diff.getType() == Type.PACKAGE ? diff.getName() : owner + diff.getName();
    return switch (diff.getDelta()) {
      case ADDED ->
          diff.getNewer().ifAdded() == Delta.MAJOR
              ? Stream.of("breaks vendors by adding " + name)
              : Stream.empty();
      // Without that mark, bnd would let the type gain abstract methods.
      case REMOVED ->
          diff.getOlder().ifRemoved() == Delta.MAJOR
                  || diff.getName().equals(ConsumerType.class.getName())
              ? Stream.of("breaks vendors by removing " + name)
              : Stream.empty();
      default ->
          diff.getChildren().stream()
              .flatMap(child -> breaks(child, diff.getType() == Type.PACKAGE ? "" : name + " "));
    };
  }

  private static Parameters exports(Tree bundle) {
    Parameters exports = new Parameters();
    for (Tree exported : bundle.get("<api>").getChildren()) {
      children(exported, Type.VERSION)
          .forEach(
              version ->
                  exports.put(exported.getName(), Attrs.create("version", version.getName())));
    }
    return exports;
  }

  private static void print(Tree element, String indent, StringBuilder text) {
    text.append(
        "%s%s %s +%s -%s\n"
            .formatted(
                indent,
                element.getType(),
                element.getName(),
                element.ifAdded(),
                element.ifRemoved()));
    Set<String> inherited = methodsFromTheJdk(element);
    for (Tree child : element.getChildren()) {
      if (child.getType() != Type.CLASS_VERSION && !inherited.contains(child.getName())) {
        print(child, indent + INDENT, text);
      }
    }
  }

  /** These are left out, or a newer JDK would count as a change of ours. */
  private static Set<String> methodsFromTheJdk(Tree type) {
    if (type.getType() != Type.CLASS && type.getType() != Type.ENUM) {
      return Set.of();
    }
    return Stream.concat(
            Stream.of("java.lang.Object"), children(type, Type.EXTENDS).map(Tree::getName))
        .filter(name -> name.startsWith("java."))
        .<Class<?>>map(name -> Class.forName(Object.class.getModule(), name))
        .flatMap(parent -> Stream.of(parent.getMethods(), parent.getDeclaredMethods()))
        .flatMap(Stream::of)
        .map(
            method ->
                Stream.of(method.getParameterTypes())
                    .map(Class::getTypeName)
                    .collect(joining(",", method.getName() + "(", ")")))
        .collect(toSet());
  }

  private static Stream<Tree> children(Tree owner, Type type) {
    return Stream.of(owner.getChildren()).filter(child -> child.getType() == type);
  }

  private Tree tree() throws Exception {
    Deque<String> lines = new ArrayDeque<>(List.of("BUNDLE <bundle> +CHANGED -CHANGED"));
    text.lines().forEach(line -> lines.add(INDENT + line));
    return new DiffPluginImpl().deserialize(parse(lines, ""));
  }

  private static Tree.Data parse(Deque<String> lines, String indent) {
    String line = lines.remove().strip();
    int added = line.lastIndexOf(" +");
    int removed = line.lastIndexOf(" -");
    Tree.Data element = new Tree.Data();
    element.type = Type.valueOf(line.substring(0, line.indexOf(' ')));
    element.name = line.substring(line.indexOf(' ') + 1, added);
    element.add = Delta.valueOf(line.substring(added + 2, removed));
    element.rem = Delta.valueOf(line.substring(removed + 2));
    List<Tree.Data> children = new ArrayList<>();
    while (!lines.isEmpty() && lines.element().startsWith(indent + INDENT)) {
      children.add(parse(lines, indent + INDENT));
    }
    element.children = children.toArray(Tree.Data[]::new);
    return element;
  }
}
