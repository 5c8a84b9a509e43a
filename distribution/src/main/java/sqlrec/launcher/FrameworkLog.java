package sqlrec.launcher;

import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.log.LogEntry;
import org.osgi.service.log.LogLevel;
import org.osgi.service.log.LogListener;
import org.osgi.service.log.LogReaderService;
import org.osgi.util.tracker.ServiceTracker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what Felix and SCR complain of, such as a component that fails to activate, as one line. */
final class FrameworkLog extends ServiceTracker<LogReaderService, LogReaderService>
    implements LogListener {
  private static final Logger LOG = LoggerFactory.getLogger("sqlrec.bundles");

  FrameworkLog(BundleContext context) {
    super(context, LogReaderService.class, null);
  }

  @Override
  public LogReaderService addingService(ServiceReference<LogReaderService> reference) {
    LogReaderService reader = super.addingService(reference);
    reader.addLogListener(this);
    return reader;
  }

  @Override
  public void logged(LogEntry entry) {
    Throwable failure = entry.getException();
    String line =
        failure == null
            ? entry.getMessage()
            : entry.getMessage() + ": " + LaunchFailure.reason(failure);
    if (entry.getLogLevel() == LogLevel.ERROR && failure != null) {
      LOG.error(line);
    }
    LOG.debug(entry.getMessage(), failure);
  }
}
