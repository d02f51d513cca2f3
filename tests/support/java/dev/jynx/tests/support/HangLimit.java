package dev.jynx.tests.support;

import java.time.Duration;

/**
 * Limits that only tell a hang from slow work. A slow rig stretches them all by the factor in
 * {@code JYNX_TEST_SLOWDOWN}. Child JVMs may use it too.
 */
public final class HangLimit {
  private static final int SLOWDOWN =
      Integer.parseInt(System.getenv().getOrDefault("JYNX_TEST_SLOWDOWN", "1"));

  /** For one step of a test, such as waiting for a thread. */
  public static final int SECONDS = 30 * SLOWDOWN;

  private HangLimit() {}

  /** Takes the limit for a machine that runs the tests natively. */
  public static Duration of(Duration usual) {
    return usual.multipliedBy(SLOWDOWN);
  }
}
