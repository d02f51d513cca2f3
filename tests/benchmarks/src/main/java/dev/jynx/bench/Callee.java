package dev.jynx.bench;

import java.util.ArrayList;
import java.util.List;

/** The Java class that Python calls and constructs. */
public class Callee {
  private static long constructed;

  private final long serial;

  public Callee() {
    serial = nextSerial();
  }

  private static long nextSerial() {
    return constructed++;
  }

  public static long add(long a, long b) {
    return a + b;
  }

  public String echo(String text) {
    return text;
  }

  /** Tells one instance from the next, which shows that a constructor really ran. */
  public long serial() {
    return serial;
  }

  /** A new, mutable list of 0, 0.5 and so on. */
  static List<Double> numbers(int count) {
    List<Double> numbers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      numbers.add(i * 0.5);
    }
    return numbers;
  }
}
