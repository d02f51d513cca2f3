package dev.jynx.tests.support;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for what happens in the background. Child JVMs may use it too. */
public final class Eventually {
  private static final Duration LIMIT = Duration.ofSeconds(HangLimit.SECONDS);

  private Eventually() {}

  /** Returns once the condition holds, or throws after a generous time. */
  public static void holds(String what, BooleanSupplier condition) throws InterruptedException {
    long end = System.nanoTime() + LIMIT.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - end > 0) {
        throw new AssertionError("Not so after " + LIMIT + ": " + what);
      }
      Thread.sleep(20);
    }
  }
}
