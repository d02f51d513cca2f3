package dev.jynx.internal.watch;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** Jynx's events for the flight recorder. */
final class Events {
  private Events() {}

  static boolean wantsCalls() {
    return new SlowCall().isEnabled();
  }

  static Flight.Span beginCall() {
    SlowCall event = new SlowCall();
    event.begin();
    return event;
  }

  static Flight.Span beginCollection() {
    Collection event = new Collection();
    event.begin();
    return event;
  }

  static void workerDied(long pid, String reason) {
    WorkerDeath event = new WorkerDeath();
    event.pid = pid;
    event.reason = reason;
    event.commit();
  }

  @Name("dev.jynx.SlowCall")
  @Label("Slow Python Call")
  @Category("Jynx")
  @Threshold("20 ms")
  static final class SlowCall extends Event implements Flight.Span {
    @Label("Function")
    @Nullable String function;

    @Label("Process")
    @Nullable String process;

    @Override
    public boolean finish() {
      end();
      return shouldCommit();
    }

    @Override
    public void record(String subject, String detail) {
      function = subject;
      process = detail;
      commit();
    }
  }

  @Name("dev.jynx.Collection")
  @Label("Collection Across Both Heaps")
  @Category("Jynx")
  @StackTrace(false)
  static final class Collection extends Event implements Flight.Span {
    @Label("Remedy")
    @Nullable String remedy;

    @Label("Cause")
    @Nullable String cause;

    @Override
    public boolean finish() {
      end();
      return shouldCommit();
    }

    @Override
    public void record(String subject, String detail) {
      remedy = subject;
      cause = detail;
      commit();
    }
  }

  @Name("dev.jynx.WorkerDeath")
  @Label("Death of a Worker")
  @Category("Jynx")
  @StackTrace(false)
  static final class WorkerDeath extends Event {
    @Label("Process Identifier")
    long pid;

    @Label("Reason")
    @Nullable String reason;
  }
}
