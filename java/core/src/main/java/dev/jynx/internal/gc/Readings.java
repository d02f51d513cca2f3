package dev.jynx.internal.gc;

/** What {@link CollectionPolicy} knows of one moment. Sizes are in bytes. */
final class Readings {
  long nanos;

  /** The process's resident memory, less Java's heap. For a worker it is that worker's. */
  long outsideHeap;

  /** The level of that at which a worker is ended. */
  long outsideLimit = Long.MAX_VALUE;

  /** What Java's last collection left, and an estimate of what has gone to Python since. */
  long heapLive;

  /** All that is in the heap, garbage included. */
  long heapUsed;

  long heapCommitted;
  long heapMax;

  /** It grows by at least one for each reading that follows a collection. */
  long javaCollections;

  /** The Java objects that Python holds. */
  int held;

  /** Those of them that no search has handed over to Java's collector. */
  int pinned;

  /** The fewest pinned since the last reading, which leaves out a short call's arguments. */
  int fewestPinned;

  /** Those that were pinned as the last search ended. It has not seen any that came later. */
  int pinnedAfterSearch;

  /** The objects that the last search had to leave alone for their weak references. */
  int weaklyReferenced;

  /** Since the last reading. */
  boolean handlesWereMade;

  boolean handlesWereReleased;
  boolean isFreeThreaded;

  /** An application that can be unloaded has closed its namespaces, and Python still holds it. */
  boolean awaitsUnloading;
}
