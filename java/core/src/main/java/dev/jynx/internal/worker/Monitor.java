package dev.jynx.internal.worker;

import dev.jynx.JynxMXBean;
import dev.jynx.Python;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.watch.Counts;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Reads the counts when it is asked. */
public final class Monitor implements JynxMXBean {
  @Override
  public long getCalls() {
    long calls = Counts.ENDED_CALLS.get();
    for (Interpreter interpreter : Workers.allInterpreters()) {
      calls += interpreter.frames.calls();
    }
    return calls;
  }

  @Override
  public long getFailures() {
    return Counts.FAILURES.get();
  }

  @Override
  public long getGilWaitMillis() {
    return TimeUnit.NANOSECONDS.toMillis(Counts.GIL_WAIT_NANOS.get());
  }

  @Override
  public long getLiveHandles() {
    return Python.stats().liveHandles();
  }

  @Override
  public long getLiveJavaObjects() {
    return Python.stats().liveJavaObjects();
  }

  @Override
  public long getCollections() {
    return Counts.COLLECTIONS.get();
  }

  @Override
  public long getCollectionMillis() {
    return TimeUnit.NANOSECONDS.toMillis(Counts.COLLECTION_NANOS.get());
  }

  @Override
  public List<PoolState> getPools() {
    return Pool.states();
  }

  @Override
  public String dumpThreads() {
    return Python.dumpThreads();
  }
}
