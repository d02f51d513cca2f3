package dev.jynx.internal.watch;

import java.util.concurrent.atomic.AtomicLong;

/** What has happened since this copy of Jynx was loaded. Each frame counts its own calls. */
public final class Counts {
  /** Of the threads and the workers that have ended. */
  public static final AtomicLong ENDED_CALLS = new AtomicLong();

  public static final AtomicLong FAILURES = new AtomicLong();
  public static final AtomicLong GIL_WAIT_NANOS = new AtomicLong();
  public static final AtomicLong COLLECTIONS = new AtomicLong();
  public static final AtomicLong COLLECTION_NANOS = new AtomicLong();

  private Counts() {}
}
