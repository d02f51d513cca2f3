package dev.jynx.bench;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** A bound on a ratio. It fills the last three columns of every table. */
record Target(double bound, boolean isCeiling) {
  static final List<String> HEADINGS = List.of("Ratio", "Target", "Met");

  static Target atLeast(double bound) {
    return new Target(bound, false);
  }

  static Target atMost(double bound) {
    return new Target(bound, true);
  }

  static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2f×", ratio);
  }

  List<String> judge(OptionalDouble ratio) {
    String target = (isCeiling ? "≤ " : "≥ ") + times(bound);
    if (ratio.isEmpty()) {
      return List.of("", target, "");
    }
    double value = ratio.getAsDouble();
    boolean met = isCeiling ? value <= bound : value >= bound;
    return List.of(times(value), target, met ? "yes" : "no");
  }
}
