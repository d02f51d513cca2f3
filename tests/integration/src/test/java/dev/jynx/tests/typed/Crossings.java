package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Python;

/** Measures operations by a linked global, which is read around each one. */
final class Crossings extends java.util.AbstractList<Long> {
  private int reads;

  private Crossings() {}

  static Crossings in(Python py) {
    Crossings crossings = new Crossings();
    py.set("crossings", crossings);
    return crossings;
  }

  /** A number that is in proportion to the operations that the action makes. */
  int during(Runnable action) {
    reads = 0;
    action.run();
    assertTrue(reads > 0);
    return reads;
  }

  @Override
  public Object[] toArray() {
    reads++;
    return new Object[0];
  }

  @Override
  public Long get(int index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public int size() {
    return 0;
  }
}
