package dev.jynx.bench;

import java.util.List;
import java.util.Locale;

/** Part of workloads.py in Java, for the same calls in the other direction. */
public final class JavaWorkloads {
  public final Counter counter = new Counter();
  private final List<Double> floats = Callee.numbers(1000);

  /** Starts past the cached integers, as the one in Python does. */
  public static final class Counter {
    private long count = 1000;

    public long bump(long by) {
      count += by;
      return count;
    }
  }

  public void noop() {}

  public long add(long a, long b) {
    return a + b;
  }

  public String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  public double total(List<Double> numbers) {
    return Calls.sumOfElements(numbers);
  }

  public List<Double> floats() {
    return floats;
  }
}
