package dev.jynx;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Attribute and keyword names, which cross once and are then known by number. */
final class Names {
  /** Interned names are never freed, so names made from data must not pile up. */
  private static final int MAX_COUNT = 16_384;

  private static final int MAX_LENGTH = 128;

  private static final Map<String, Integer> NUMBERS = new ConcurrentHashMap<>();

  private static final @Nullable Recent[] RECENT = new Recent[256];

  private record Recent(String name, int number) {}

  private Names() {}

  /** Negative for a name that crosses as text each time. */
  @SuppressWarnings("ReferenceEquality") // A name is nearly always a literal, and else this misses.
  static int numberOf(String name) {
    Recent recent = RECENT[name.hashCode() & (RECENT.length - 1)];
    return recent != null && recent.name() == name ? recent.number() : find(name);
  }

  private static int find(String name) {
    Integer known = NUMBERS.get(name);
    int number = known != null ? known : intern(name);
    if (number >= 0) {
      RECENT[name.hashCode() & (RECENT.length - 1)] = new Recent(name, number);
    }
    return number;
  }

  private static int intern(String name) {
    if (name.length() > MAX_LENGTH || NUMBERS.size() >= MAX_COUNT) {
      return -1;
    }
    try (Request request = Request.unsynchronised(Namespace.NONE)) {
      int number = (int) request.add(name).number(Op.INTERN);
      NUMBERS.put(name, number);
      return number;
    }
  }
}
