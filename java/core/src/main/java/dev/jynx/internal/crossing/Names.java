package dev.jynx.internal.crossing;

import dev.jynx.internal.wire.Op;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Attribute and keyword names, which cross once and are then known by number. */
final class Names {
  /** Interned names are never freed, so names made from data must not pile up. */
  private static final int MAX_COUNT = 16_384;

  private static final int MAX_LENGTH = 128;

  private final Interpreter interpreter;
  private final Map<String, Integer> numbers = new ConcurrentHashMap<>();

  private final @Nullable Recent[] recents = new Recent[256];

  private record Recent(String name, int number) {}

  Names(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  /** Negative for a name that crosses as text each time. */
  @SuppressWarnings("ReferenceEquality") // A name is nearly always a literal, and else this misses.
  int numberOf(String name) {
    Recent recent = recents[name.hashCode() & (recents.length - 1)];
    return recent != null && recent.name() == name ? recent.number() : find(name);
  }

  private int find(String name) {
    Integer known = numbers.get(name);
    int number = known != null ? known : intern(name);
    if (number >= 0) {
      recents[name.hashCode() & (recents.length - 1)] = new Recent(name, number);
    }
    return number;
  }

  private int intern(String name) {
    if (name.length() > MAX_LENGTH || numbers.size() >= MAX_COUNT) {
      return -1;
    }
    try (Request request = Request.unsynchronised(interpreter.common)) {
      int number = (int) request.add(name).number(Op.INTERN);
      numbers.put(name, number);
      return number;
    }
  }
}
