package sqlrec.runtime.bundle;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.codec.disk.FileAttributes;
import sqlrec.runtime.access.Audit;
import sqlrec.runtime.bundle.Installed.Taken;

/**
 * Follows the jars in a folder. It polls, since change notices miss network mounts and say nothing
 * of when a copy has ended; a file is acted on once two looks have found it the same.
 */
final class DeployFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DeployFolder.class);
  private static final long POLL_MILLIS = 200;

  private final Path folder;
  private final Changes changes;
  private final Map<String, BundleStatus> refusals = new ConcurrentHashMap<>();
  private final ScheduledExecutorService poller =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("sqlrec-deploy").factory());

  /** Each file as it was when it was last taken or refused. */
  private final Map<String, Stamp> handled = new HashMap<>();

  private Map<String, Stamp> lastLook = Map.of();
  private String lastProblem = "";

  /** The status time moves even when a copy keeps the size and the modification time. */
  private record Stamp(FileTime modified, Map<String, Object> attributes) {
    static final Stamp UNKNOWN = new Stamp(FileTime.fromMillis(0), Map.of());
  }

  DeployFolder(Path folder, Changes changes) {
    this.folder = folder;
    this.changes = changes;
  }

  /** Acts on what has changed since the last process looked. */
  void catchUp() {
    guarded(
        () -> {
          lastLook = look();
          changes.taken().forEach((name, taken) -> handled.put(name, stampIfSame(name, taken)));
          act(lastLook);
        });
  }

  void follow() {
    var _ =
        poller.scheduleWithFixedDelay(
            () -> guarded(() -> act(look())), POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  Collection<BundleStatus> refusals() {
    return refusals.values();
  }

  @Override
  public void close() {
    poller.shutdown();
  }

  private Stamp stampIfSame(String name, Taken taken) {
    Path file = folder.resolve(name);
    Stamp stamp = lastLook.get(name);
    return stamp != null
            && Files.isReadable(file)
            && !changes.isMissing(taken.bundle())
            && Artifact.checksum(file).equals(taken.checksum())
        ? stamp
        : Stamp.UNKNOWN;
  }

  /**
   * Arrivals come first, so that a jar whose successor has another file name is never uninstalled.
   */
  private void act(Map<String, Stamp> now) {
    List<String> settled =
        now.keySet().stream()
            .filter(
                name ->
                    Objects.equals(now.get(name), lastLook.get(name))
                        && !Objects.equals(now.get(name), handled.get(name)))
            .sorted(
                Comparator.comparing((String name) -> requireNonNull(now.get(name)).modified())
                    .thenComparing(name -> name))
            .toList();
    List<String> gone =
        now.equals(lastLook)
            ? handled.keySet().stream().filter(name -> !now.containsKey(name)).toList()
            : List.of();
    lastLook = now;
    settled.forEach(name -> handled.put(name, requireNonNull(now.get(name))));
    takeAll(settled);
    // A deletion that was refused is settled once its bundle has gone or changed by another way.
    for (String name : List.copyOf(refusals.keySet())) {
      if (!handled.containsKey(name) && !changes.runsFrom(changes.guessName(name), name)) {
        refusals.remove(name);
        changes.forget(name);
      }
    }
    for (String name : gone) {
      handled.remove(name);
      refusals.remove(name);
      Taken taken = changes.taken().get(name);
      if (taken != null) {
        attempt(name, () -> withdraw(name, taken));
      }
    }
  }

  /**
   * Jars that arrive together may need each other, so those that missed something get another turn.
   */
  private void takeAll(List<String> names) {
    List<String> waiting =
        names.stream()
            .filter(name -> attempt(name, () -> take(name)) == ErrorCode.NOT_FOUND)
            .toList();
    if (!waiting.isEmpty() && waiting.size() < names.size()) {
      takeAll(waiting);
    }
  }

  private void take(String name) {
    Taken before = changes.taken().get(name);
    audit(changes.install(folder.resolve(name), true));
    if (before != null
        && !before.bundle().equals(changes.guessName(name))
        && changes.runsFrom(before.bundle(), name)) {
      audit(changes.uninstall(before.bundle(), true));
    }
  }

  /** If the folder has another version of the bundle, that takes over. */
  private void withdraw(String name, Taken taken) {
    if (changes.runsFrom(taken.bundle(), name)) {
      audit(
          lastLook.keySet().stream()
              .filter(
                  other ->
                      changes.taken().containsKey(other)
                          && changes.guessName(other).equals(taken.bundle()))
              .max(Comparator.comparing(other -> requireNonNull(lastLook.get(other)).modified()))
              .map(other -> changes.install(folder.resolve(other), true))
              .orElseGet(() -> changes.uninstall(taken.bundle(), true)));
    }
    changes.forget(name);
  }

  /**
   * Gives the kind of refusal, or null. Only its text is kept: an exception would pin the bundle.
   */
  private @Nullable ErrorCode attempt(String name, Runnable change) {
    try {
      change.run();
      refusals.remove(name);
      return null;
    } catch (SqlRecException refusal) {
      LOG.warn("deploy/{}: {}", name, refusal.getMessage());
      Label label = new Label(changes.guessName(name), "", () -> "", Source.Jar.FOLDER + name);
      refusals.put(
          name, new BundleStatus(label, BundleStatus.State.REFUSED, 0, refusal.getMessage()));
      return refusal.code();
    }
  }

  private Map<String, Stamp> look() throws IOException {
    Map<String, Stamp> stamps = new HashMap<>();
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "[!.]*.[jJ][aA][rR]")) {
      for (Path jar : jars) {
        try {
          Map<String, Object> seen = FileAttributes.stamp(jar);
          stamps.put(
              jar.getFileName().toString(),
              new Stamp((FileTime) requireNonNull(seen.get("lastModifiedTime")), seen));
        } catch (NoSuchFileException _) {
          // It was deleted just now.
        } catch (IOException unreadable) {
          // It is refused, with the reason, when its turn comes.
          stamps.put(
              jar.getFileName().toString(),
              new Stamp(FileTime.fromMillis(0), Map.of("error", unreadable.toString())));
        }
      }
    }
    return stamps;
  }

  private void audit(String outcome) {
    if (changes.areStored()) {
      Audit.record("(deploy folder)", "changed the bundles: " + outcome);
    }
  }

  private interface Look {
    void run() throws IOException;
  }

  /** A folder that cannot be read, such as a lost mount, does not count as empty. */
  private void guarded(Look look) {
    try {
      look.run();
      lastProblem = "";
    } catch (IOException | RuntimeException | Error failure) {
      if (!failure.toString().equals(lastProblem)) {
        lastProblem = failure.toString();
        LOG.warn("cannot follow {}: {}", folder, lastProblem);
      }
    }
  }
}
