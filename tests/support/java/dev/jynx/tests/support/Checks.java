package dev.jynx.tests.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

/** Assertions that JUnit lacks. */
public final class Checks {
  private Checks() {}

  /** Asserts that the text contains each part, as that part's {@code toString} gives it. */
  public static void assertContains(String text, Object... parts) {
    for (Object part : parts) {
      assertTrue(text.contains(part.toString()), () -> "No \"" + part + "\" in:\n" + text);
    }
  }
}
