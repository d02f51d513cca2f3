package dev.jynx.internal.types;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Numbers classes, so that the core and the caches of overloads can know one without holding it.
 */
public final class ClassKeys {
  private static final AtomicInteger LAST_NUMBER = new AtomicInteger();

  /** A class's number, and in the low byte the entry for its stubs. */
  private static final ClassValue<Long> KEYS =
      new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
          int entry = Layouts.settle(type);
          return (long) LAST_NUMBER.incrementAndGet() << Byte.SIZE | entry;
        }
      };

  private ClassKeys() {}

  public static long of(Class<?> type) {
    return KEYS.get(type);
  }

  /** A number for a type of stub that is no Java class's. */
  public static int unused() {
    return LAST_NUMBER.incrementAndGet();
  }

  public static int number(long key) {
    return (int) (key >> Byte.SIZE);
  }

  public static int entry(long key) {
    return (int) key & 0xff;
  }
}
