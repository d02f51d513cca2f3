package dev.jynx;

import java.util.List;

/**
 * What Jynx has done since it was loaded, in this process and in its workers. It is registered as
 * {@code dev.jynx:type=Python} within a second or so of the JVM's having an MBean server.
 */
public interface JynxMXBean {
  /** Returns how many operations Java has run in Python. A conversion may take several. */
  long getCalls();

  /** Returns how many of them have raised an exception. */
  long getFailures();

  /** Returns how long calls in this process have waited for the GIL to begin, from samples. */
  long getGilWaitMillis();

  /** Returns the Python objects that Java holds. */
  long getLiveHandles();

  /** Returns the Java objects that Python holds. */
  long getLiveJavaObjects();

  /** Returns how many collections Jynx has run, by itself or for {@link Python#collect}. */
  long getCollections();

  /** Returns how long those took. */
  long getCollectionMillis();

  /** Returns the state of each open {@link PythonPool}, the oldest first. */
  List<PoolState> getPools();

  /**
   * One pool.
   *
   * @param size the workers that it should have
   * @param running those that it has
   * @param busy those of them that are lent to a caller
   * @param waiting the callers that wait for one
   * @param deaths the workers that have died, and that it has had to replace
   */
  record PoolState(int size, int running, int busy, int waiting, long deaths) {}

  /** Returns what {@link Python#dumpThreads} does. */
  String dumpThreads();
}
