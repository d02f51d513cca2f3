package dev.jynx.bench;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The functions of workloads.py, called through one bridge in its fastest documented way.
 *
 * <p>A row about a {@code List} or a {@code Map} uses the bridge's own support for that type, if it
 * has any. A call that a bridge cannot express throws {@link Unsupported}.
 */
public interface Calls extends Namespace {
  /** What each bridge runs first. The counter starts past CPython's and Java's cached integers. */
  String PRELUDE = "from workloads import *\ncounter.n = 1000\n";

  /** A limit of the bridge, as opposed to a failure. The message goes below the table. */
  final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsupported(String limit) {
      super(limit);
    }
  }

  void noop();

  long add(long a, long b);

  double twice(double x);

  String upper(String text);

  /** Calls {@code scale(x, by=by)}. */
  double scale(double x, double by);

  /** Calls {@code counter.bump(by)}. */
  long bump(long by);

  /** Reads {@code counter.n}. */
  long count();

  double total(List<Double> numbers);

  /** Reads {@code floats()} as a list, and adds up its elements. */
  double sumOfFloats();

  double[] floatsAsArray();

  long totalValues(Map<String, Long> numbers);

  /** Reads {@code words()} as a map, and adds up its values and the lengths of its keys. */
  long sumOfWords();

  /** Reads the field "total" of {@code enrich(row)}. */
  double enrichedTotal(Map<String, Object> row);

  void fail();

  double arraySum(double[] numbers);

  static double sumOfElements(List<?> numbers) {
    double sum = 0;
    for (Object number : numbers) {
      sum += (Double) number;
    }
    return sum;
  }

  static long sumOfEntries(Map<?, ?> words) {
    long sum = 0;
    for (Map.Entry<?, ?> word : words.entrySet()) {
      sum += ((String) word.getKey()).length() + ((Number) word.getValue()).longValue();
    }
    return sum;
  }

  static double totalField(Map<?, ?> row) {
    return (Double) Objects.requireNonNull(row.get("total"));
  }
}
