package dev.jynx.bench;

import java.util.Set;

/** A row that Jynx was not tuned to, with the peers that cannot express it. */
enum Input implements Work {
  GREEK32,
  GREEK64K,
  EMOJI1K,
  BIG_INTEGER,
  DATE_TIME,
  DECIMAL,
  NESTED_IN(Bridge.JPY),
  NESTED_OUT(Bridge.JPY),
  MILLION_IN(Bridge.JPY),
  MILLION_OUT,
  /** PemJa crashes here. */
  MANY_FUNCTIONS(Bridge.PEMJA),
  MANY_TYPES,
  LIVE_HANDLES,
  CLOSED_HANDLES,
  /** PemJa never releases a handle that is not closed. */
  DROPPED_HANDLES(Bridge.PEMJA),
  STREAM,
  FOUR_THREADS,
  PY_METHOD,
  PY_FIELD,
  PY_OBJECT,
  PY_GREEK,
  PY_CLASSES,
  PY_OVERLOADS(Bridge.JPY, Bridge.JPYPE),
  PY_CALLBACK(Bridge.JPY, Bridge.PEMJA),
  // These two make up the table of threads.
  ONE_THREAD,
  TWO_THREADS;

  /** How many functions or types a megamorphic call site sees. */
  static final int KINDS = 8;

  static final int STREAM_LENGTH = 1000;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Bridge> unable;

  Input(Bridge... unable) {
    this.unable = Set.of(unable);
  }

  boolean suits(Bridge bridge) {
    return !unable.contains(bridge);
  }

  int operations() {
    return switch (this) {
      case MANY_FUNCTIONS, MANY_TYPES -> KINDS;
      case STREAM -> STREAM_LENGTH;
      default -> 1;
    };
  }

  int threads() {
    return switch (this) {
      case FOUR_THREADS -> 4;
      case TWO_THREADS -> 2;
      default -> 1;
    };
  }
}
