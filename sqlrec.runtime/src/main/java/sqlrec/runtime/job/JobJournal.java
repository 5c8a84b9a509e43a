package sqlrec.runtime.job;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.codec.disk.Disk;

/**
 * A file for each job in the data folder, so that numbers and outcomes outlast the process. No job
 * fails for want of it.
 */
record JobJournal(Path folder) {
  private static final Logger LOG = LoggerFactory.getLogger(JobJournal.class);
  private static final String FORMAT = "1";

  /** The jobs of earlier processes. One that had not ended went down with its process. */
  List<JobStatus> read() {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> String.valueOf(file.getFileName()).matches("[0-9]{1,18}"))
          .flatMap(file -> read(file).stream())
          .toList();
    } catch (IOException e) {
      LOG.warn("cannot read the history of jobs: {}", e.toString());
      return List.of();
    }
  }

  /** The first number from this one on that no process with this folder has taken. */
  long reserve(long least) {
    for (long id = least; ; id++) {
      try {
        Files.createDirectories(folder);
        Files.createFile(fileOf(id));
        return id;
      } catch (IOException e) {
        if (!Files.exists(fileOf(id))) {
          return id;
        }
      }
    }
  }

  void write(JobStatus job) {
    Properties fields = new Properties();
    fields.setProperty("format", FORMAT);
    fields.setProperty("type", job.type());
    fields.setProperty("state", job.state().name());
    fields.setProperty("start", Long.toString(job.startTime()));
    fields.setProperty("end", Long.toString(job.endTime()));
    fields.setProperty("progress", job.progress());
    fields.setProperty("read", Long.toString(job.rowsRead()));
    fields.setProperty("written", Long.toString(job.rowsWritten()));
    fields.setProperty("runner", job.runner());
    fields.setProperty("user", job.user());
    fields.setProperty("statement", job.statement());
    fields.setProperty("error", job.error());
    fields.setProperty("log", String.join("\n", job.log()));
    Path written = folder.resolve(job.id() + ".tmp");
    try {
      try (OutputStream out = Files.newOutputStream(written)) {
        fields.store(out, null);
      }
      Disk.replace(fileOf(job.id()), written);
    } catch (IOException e) {
      LOG.warn("job {} will be forgotten at the next start: {}", job.id(), e.toString());
    }
  }

  void forget(long id) {
    try {
      Files.deleteIfExists(fileOf(id));
    } catch (IOException e) {
      LOG.warn("cannot remove the record of job {}: {}", id, e.toString());
    }
  }

  private Optional<JobStatus> read(Path file) {
    Properties fields = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      fields.load(in);
      String format = fields.getProperty("format");
      if (FORMAT.equals(format)) {
        return Optional.of(statusOf(Long.parseLong(String.valueOf(file.getFileName())), fields));
      }
      // One with no format has only reserved its number.
      if (format != null) {
        LOG.warn("{} has format {}, of a newer SQLRec, so its job is not listed", file, format);
      }
      return Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      LOG.warn("cannot read {}: {}", file, e.toString());
      return Optional.empty();
    }
  }

  private static JobStatus statusOf(long id, Properties fields) {
    UnaryOperator<String> field = name -> fields.getProperty(name, "");
    JobStatus.State state = JobStatus.State.valueOf(field.apply("state"));
    return new JobStatus(
        id,
        field.apply("type"),
        state.hasEnded() ? state : JobStatus.State.FAILED,
        Long.parseLong(field.apply("start")),
        Long.parseLong(field.apply("end")),
        state.hasEnded() ? field.apply("progress") : "unknown",
        Long.parseLong(field.apply("read")),
        Long.parseLong(field.apply("written")),
        field.apply("runner"),
        field.apply("user"),
        field.apply("statement"),
        state.hasEnded() ? field.apply("error") : "its process ended before it did",
        field.apply("log").lines().toList());
  }

  private Path fileOf(long id) {
    return folder.resolve(Long.toString(id));
  }
}
