package dev.jynx.internal.gc;

/**
 * What {@link CollectionPolicy} wants done, and why.
 *
 * @param growth the evidence, in the cause's unit
 * @param searchLimit how many references a search for cycles may follow
 */
record Decision(Cause cause, long growth, Remedy remedy, long searchLimit) {
  static final long UNLIMITED = Integer.MAX_VALUE;

  enum Cause {
    OUTSIDE_HEAP("bytes more outside Java's heap"),
    JAVA_HEAP("bytes more in Java's heap, and more Java objects in Python"),
    PILE("more Java objects in Python, which have doubled"),
    PINNED("more Java objects in Python"),
    WEAK_REFERENCES("more weakly referenced objects that lead to Java"),
    IDLE_THREADS("ms since handles were released, perhaps to idle threads"),
    UNLOADING("ms more that Python has held a closed application");

    /** It follows the growth. */
    final String text;

    Cause(String text) {
      this.text = text;
    }
  }

  enum Remedy {
    YOUNG_JAVA("a young collection in Java"),
    JAVA("a full collection in Java"),
    PYTHON("a full collection in Python"),
    JAVA_AND_PYTHON("a full collection in Java and in Python"),
    SEARCH("a search for cycles"),
    PYTHON_AND_SEARCH("a full collection in Python and a search for cycles"),
    EVERYTHING("a search for cycles and a full collection in Java and in Python");

    final String text;

    Remedy(String text) {
      this.text = text;
    }

    boolean searches() {
      return this == SEARCH || this == PYTHON_AND_SEARCH || this == EVERYTHING;
    }
  }

  Decision(Cause cause, long growth, Remedy remedy) {
    this(cause, growth, remedy, UNLIMITED);
  }

  /**
   * How it went.
   *
   * @param freed by how many bytes the memory outside Java's heap shrank
   * @param gaveUp whether the search reached its limit
   */
  record Outcome(long nanos, long freed, boolean gaveUp) {}
}
