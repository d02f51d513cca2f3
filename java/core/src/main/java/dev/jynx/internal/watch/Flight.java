package dev.jynx.internal.watch;

import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Writes the flight recorder's events. None of its classes is loaded until it is in use. */
public final class Flight {
  /** Whether a recording wants slow calls, as of the last {@link #look}. */
  private static volatile boolean wantsCalls;

  private static volatile boolean isInUse;

  /** An event that has begun. */
  public interface Span {
    /** Returns whether it is to be recorded. */
    boolean finish();

    void record(String subject, String detail);
  }

  private Flight() {}

  /** Called now and then, by a thread in the background. */
  public static void look() {
    if (isInUse || (Recorder.IS_THERE && Recorder.isInUse())) {
      wantsCalls = Events.wantsCalls();
      isInUse = true;
    }
  }

  public static @Nullable Span beginCall() {
    return wantsCalls ? Events.beginCall() : null;
  }

  public static @Nullable Span beginCollection() {
    return isInUse ? Events.beginCollection() : null;
  }

  public static void workerDied(long pid, String reason) {
    look();
    if (isInUse) {
      Events.workerDied(pid, reason);
    }
  }

  private static final class Recorder {
    static final boolean IS_THERE = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    static boolean isInUse() {
      return FlightRecorder.isInitialized();
    }
  }
}
