package sqlrec.runtime.generation;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import sqlrec.api.Settings;
import sqlrec.api.meter.Meters;
import sqlrec.runtime.function.StartLimit;
import sqlrec.runtime.isolation.Admissions;
import sqlrec.runtime.isolation.Cores;
import sqlrec.runtime.isolation.Dependencies;
import sqlrec.runtime.isolation.Quota;
import sqlrec.runtime.limits.Limits;
import sqlrec.runtime.trace.Traces;

/** The threads of one engine, and the settings that say how statements run on them. */
public record Workers(
    Settings settings,
    Executor blocking,
    ScheduledThreadPoolExecutor timer,
    Limits limits,
    StartLimit startLimit,
    Deadlines apiDeadlines,
    Deadlines statementDeadlines,
    Admissions apiRequests,
    Quota asyncCalls,
    Dependencies dependencies,
    Cores cores,
    Traces traces,
    boolean overlaps,
    int stepTimeoutMillis,
    boolean degradesUnions,
    boolean degradesJoins,
    boolean printsSteps) {
  public static Workers start(Settings settings, Meters meters) {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("sqlrec-timer").factory());
    timer.setRemoveOnCancelPolicy(true);
    StartLimit startLimit =
        new StartLimit(Duration.ofSeconds(settings.get(Settings.BUNDLE_START_SECONDS)));
    return new Workers(
        settings,
        Thread::startVirtualThread,
        timer,
        new Limits(settings),
        startLimit,
        Deadlines.start(settings, Settings.API_TIMEOUT, timer),
        Deadlines.start(settings, Settings.STATEMENT_TIMEOUT, timer),
        new Admissions(settings),
        new Quota(settings, Settings.ASYNC_MAX_CALLS, "ASYNC calls"),
        Dependencies.start(settings, timer),
        new Cores(Runtime.getRuntime().availableProcessors(), timer),
        new Traces(settings, meters, startLimit),
        settings.get(Settings.PARALLELISM_EXEC),
        settings.get(Settings.NODE_EXEC_TIMEOUT),
        settings.get(Settings.IGNORE_UNION_EXCEPTION),
        settings.get(Settings.IGNORE_JOIN_QUERY_EXCEPTION),
        settings.get(Settings.DEBUG_PRINT));
  }

  public void stop() {
    timer.shutdownNow();
  }
}
