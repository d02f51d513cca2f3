package dev.jynx.bench;

import java.util.Locale;

/** A constant that appears in the report or on the command line. */
interface Named {
  String name();

  default String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
