package dev.jynx.internal.start;

import org.jspecify.annotations.Nullable;

/** Reads properties and environment variables. An empty one counts as unset, as in a shell. */
final class Settings {
  private Settings() {}

  static @Nullable String property(String name) {
    return unlessEmpty(System.getProperty(name));
  }

  static @Nullable String variable(String name) {
    return unlessEmpty(System.getenv(name));
  }

  private static @Nullable String unlessEmpty(@Nullable String value) {
    return value == null || value.isEmpty() ? null : value;
  }
}
