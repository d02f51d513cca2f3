package dev.jynx.bench;

import java.util.List;
import java.util.stream.Stream;

/** A row that can be chosen by name and timed for several bridges. */
sealed interface Work extends Named permits Row, Input {
  default boolean pythonCallsJava() {
    return name().startsWith("PY_");
  }

  static List<Work> all() {
    return Stream.<Work>concat(Stream.of(Row.values()), Stream.of(Input.values())).toList();
  }

  static Work named(String name) {
    return Options.find(all(), name);
  }
}
