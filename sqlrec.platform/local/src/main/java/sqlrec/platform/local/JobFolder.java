package sqlrec.platform.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.model.Job;
import sqlrec.api.model.JobStatus;
import sqlrec.api.model.Trainer;

/**
 * One job: its trainer's source, its configuration, its output, the ids of its processes, and in
 * the end the file {@code outcome}, which {@code supervisor.py} writes.
 */
record JobFolder(Path path) {
  private static final String FORMAT = "1";
  private static final String SUPERVISOR = "supervisor.py";
  private static final String SUPERVISOR_ID = "supervisor.pid";
  private static final Duration SECOND_LOOK = Duration.ofMillis(200);
  private static final int STOP_SECONDS = 10;

  void start(Job job, Settings settings) {
    String given = settings.get(Settings.MODEL_PYTHON);
    List<String> command =
        new ArrayList<>(
            List.of(
                given.isEmpty() ? "python3" : given,
                path.resolve(SUPERVISOR).toString(),
                path.toString(),
                job.trainer().module(),
                job.verb()));
    if (given.isEmpty()) {
      command.add(environmentOf(job.trainer(), settings).toString());
    }
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(new File("/dev/null"))
            .redirectOutput(stdout().file().toFile())
            .redirectError(stderr().file().toFile());
    builder.environment().putAll(settings.environment());
    try {
      write(job);
    } catch (IOException e) {
      throw failure("written", e);
    }
    try {
      Files.writeString(path.resolve(SUPERVISOR_ID), Long.toString(builder.start().pid()));
    } catch (IOException e) {
      remove();
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "training needs Python on the path, or in MODEL_PYTHON: " + e.getMessage(),
          e);
    }
  }

  JobStatus status(int seenLines) {
    Path outcome = path.resolve("outcome");
    if (!Files.isDirectory(path)) {
      return new JobStatus(
          JobStatus.State.OUT_OF_SIGHT,
          List.of(),
          "it ran on the machine of an engine that has stopped, or its folder "
              + path
              + " is gone");
    }
    try {
      Path format = path.resolve("format");
      if (Files.exists(format) && !Files.readString(format).strip().equals(FORMAT)) {
        return new JobStatus(
            JobStatus.State.FAILED, List.of(), "a newer release wrote its folder " + path);
      }
      if (!Files.exists(outcome) && isSupervised()) {
        return new JobStatus(JobStatus.State.RUNNING, stdout().linesAfter(seenLines), "");
      }
      String reason =
          Files.exists(outcome)
              ? Files.readString(outcome)
              : "its process has gone; it was killed, or the machine was restarted";
      if (reason.isEmpty()) {
        return new JobStatus(JobStatus.State.SUCCEEDED, stdout().linesAfter(seenLines), "");
      }
      kill();
      String lastWords = stderr().lastWords();
      return new JobStatus(
          JobStatus.State.FAILED,
          stdout().linesAfter(seenLines),
          reason + (lastWords.isEmpty() ? stdout().lastWords() : lastWords));
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  void remove() {
    if (!Files.isDirectory(path)) {
      return;
    }
    try {
      kill();
      try (Stream<Path> tree = Files.walk(path)) {
        for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException e) {
      throw failure("removed", e);
    }
  }

  /** The folder is its owner's alone, since options may hold secrets. */
  private void write(Job job) throws IOException {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      throw new IOException("local jobs need Linux or macOS");
    }
    Files.createDirectories(path);
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    Files.writeString(path.resolve("format"), FORMAT + "\n");
    for (Map.Entry<String, String> source : job.trainer().sources().entrySet()) {
      Path file = path.resolve("source").resolve(source.getKey());
      Files.createDirectories(file.getParent());
      Files.writeString(file, source.getValue());
    }
    Files.writeString(path.resolve("pipeline.config"), job.config());
    Files.writeString(
        path.resolve(SUPERVISOR),
        Trainer.read(JobFolder.class, "", List.of(SUPERVISOR)).get(SUPERVISOR));
  }

  /** Named by its lock file, so that an upgrade leaves a running job's libraries alone. */
  private static Path environmentOf(Trainer trainer, Settings settings) {
    byte[] lock = trainer.sources().getOrDefault(Trainer.LOCK_FILE, "").getBytes(UTF_8);
    String name = trainer.module() + "-" + UUID.nameUUIDFromBytes(lock).toString().substring(0, 8);
    return settings.get(Settings.DATA_DIR).toAbsolutePath().resolve("python").resolve(name);
  }

  /** A process shows no command line in the instant in which it starts another program. */
  private boolean isSupervised() throws IOException {
    if (process(SUPERVISOR_ID).isPresent()) {
      return true;
    }
    LockSupport.parkNanos(SECOND_LOOK.toNanos());
    return process(SUPERVISOR_ID).isPresent();
  }

  /** The system uses ids again, so only a process that names this folder counts. */
  private Optional<ProcessHandle> process(String idFile) throws IOException {
    Path file = path.resolve(idFile);
    String id = Files.exists(file) ? Files.readString(file) : "";
    return id.matches("\\d{1,18}")
        ? ProcessHandle.of(Long.parseLong(id)).filter(this::isOurs)
        : Optional.empty();
  }

  private boolean isOurs(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains(path.getFileName().toString());
  }

  /** Waits for the end, so that nothing writes into a checkpoint that is being removed. */
  private void kill() throws IOException {
    List<ProcessHandle> all =
        Stream.concat(process(SUPERVISOR_ID).stream(), process("child.pid").stream())
            .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
            .toList();
    all.forEach(ProcessHandle::destroyForcibly);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(STOP_SECONDS);
    // One that has ended, and that nobody has collected, is alive with no command.
    while (all.stream().anyMatch(process -> process.info().command().isPresent())
        && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  private Output stdout() {
    return new Output(path.resolve("stdout"));
  }

  private Output stderr() {
    return new Output(path.resolve("stderr"));
  }

  private SqlRecException failure(String done, IOException cause) {
    return new SqlRecException(
        ErrorCode.STORE, "the job's folder " + path + " cannot be " + done + ": " + cause, cause);
  }
}
