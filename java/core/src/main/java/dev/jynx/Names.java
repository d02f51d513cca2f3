package dev.jynx;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Attribute and keyword names, which cross once and are then known by number. */
final class Names {
  /** Interned names are never freed, so names made from data must not pile up. */
  private static final int MAX_COUNT = 16_384;

  private static final int MAX_LENGTH = 128;

  private static final Map<String, Integer> NUMBERS = new ConcurrentHashMap<>();

  private Names() {}

  /** Negative for a name that crosses as text each time. */
  static int numberOf(String name) {
    Integer known = NUMBERS.get(name);
    return known != null ? known : intern(name);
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
