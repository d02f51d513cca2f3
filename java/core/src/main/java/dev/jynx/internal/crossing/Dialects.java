package dev.jynx.internal.crossing;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The installed dialects. Their objects are sources of the base object's entry. */
public final class Dialects {
  private static volatile Language[] installed = {};

  /** The classes that {@link Codecs} has settled without a dialect, which a later one may claim. */
  private static final Map<Class<?>, Boolean> UNCLAIMED = new WeakHashMap<>();

  private Dialects() {}

  public static void add(Language dialect) {
    List<Class<?>> settled;
    synchronized (UNCLAIMED) {
      if (ownerOf(dialect.root()) != null) {
        throw new IllegalStateException(dialect.root().getName() + " has a dialect already.");
      }
      Language[] all = Arrays.copyOf(installed, installed.length + 1);
      all[all.length - 1] = dialect;
      installed = all;
      settled = List.copyOf(UNCLAIMED.keySet());
    }
    settled.stream().filter(dialect.root()::isAssignableFrom).forEach(Codecs::forget);
  }

  /** Asked once for each class that crosses. */
  static boolean claim(Class<?> type) {
    synchronized (UNCLAIMED) {
      if (ownerOf(type) != null) {
        return true;
      }
      UNCLAIMED.put(type, true);
      return false;
    }
  }

  public static boolean own(@Nullable Object value) {
    return value != null && ownerOf(value.getClass()) != null;
  }

  /** Gives any value that is no dialect's as it is. */
  public static @Nullable Object standIn(Object value) {
    Language owner = ownerOf(value.getClass());
    return owner == null ? value : owner.standIn(value);
  }

  /** The numbers that the items stand for, or null unless each is a number of one dialect. */
  static Object @Nullable [] numbersFor(@Nullable Object[] items) {
    Language owner = items[0] == null ? null : ownerOf(items[0].getClass());
    if (owner == null || owner.numberFor(items[0]) == null) {
      return null;
    }
    Object[] numbers = new Object[items.length];
    for (int i = 0; i < items.length; i++) {
      Number number = owner.numberFor(items[i]);
      if (number == null) {
        return null;
      }
      numbers[i] = number;
    }
    return numbers;
  }

  private static @Nullable Language ownerOf(Class<?> type) {
    for (Language dialect : installed) {
      if (dialect.root().isAssignableFrom(type)) {
        return dialect;
      }
    }
    return null;
  }
}
