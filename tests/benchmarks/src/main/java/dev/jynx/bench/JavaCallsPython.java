package dev.jynx.bench;

import static dev.jynx.bench.Measurement.expect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The rows in which Java calls Python. Collections are mutable, so Jynx has to watch them. */
@State(Scope.Thread)
public class JavaCallsPython {
  static final String TEXT = "the quick brown fox jumps over a";
  static final String UPPER_TEXT = "THE QUICK BROWN FOX JUMPS OVER A";

  // Not final, so that the JIT cannot fold them into the call.
  private long left = 1_000_000;
  private long right = 234;
  private double number = 1.5;
  private double factor = 2.0;
  private String shortText = TEXT;
  private String longText = TEXT.repeat(32);

  private List<Double> list = List.of();
  private final Map<String, Long> map = new HashMap<>();
  private final Map<String, Object> fields =
      new HashMap<>(Map.of("id", 7L, "name", "widget", "price", 2.5, "qty", 4L));
  private double[] array = {};
  Calls calls;

  @Setup
  public void startAndCheck() throws ReflectiveOperationException {
    Job job = Measurement.job();
    calls = job.via().start(job.bridge());
    check(job);
  }

  /** Makes the job's inputs, and its call once. */
  void check(Job job) {
    Row row = (Row) job.work();
    int size = row.elements() * job.scale();
    list = Callee.numbers(size);
    array = halves(1_000_000);
    for (long i = 0; i < size; i++) {
      map.put("key" + i, i);
    }
    if (job.scale() > 1) {
      calls.exec("FLOATS[:] = [i * 0.5 for i in range(" + size + ")]");
      calls.exec("WORDS.update({f'key{i}': i for i in range(" + size + ")})");
    }
    long sumOfIndexes = size * (size - 1L) / 2;
    switch (row) {
      case NOOP -> noop();
      case ADD -> expect(1_000_234L, add());
      case TWICE -> expect(3.0, twice());
      case STR32 -> expect(UPPER_TEXT, str32());
      case STR1K -> expect(UPPER_TEXT.repeat(32), str1k());
      case KWARGS -> expect(3.0, kwargs());
      case METHOD -> expect(1001L, method());
      case GETATTR -> expect(1000L, getattr());
      case LIST_IN -> expect(sumOfIndexes * 0.5, list_in());
      case LIST_OUT -> expect(sumOfIndexes * 0.5, list_out());
      case LIST_TO_ARRAY -> expect(halves(size), list_to_array());
      case MAP_IN -> expect(sumOfIndexes, map_in());
      case MAP_OUT -> expect(sumOfIndexes + String.join("", map.keySet()).length(), map_out());
      case ROW -> expect(10.0, row());
      case RAISE -> expect(true, raise().toString().contains("ValueError"));
      case ARRAY1M -> expect(249_999_750_000.0, array1m());
      default -> throw new IllegalArgumentException(row + " has no check");
    }
  }

  private static double[] halves(int count) {
    return IntStream.range(0, count).mapToDouble(i -> i * 0.5).toArray();
  }

  @Benchmark
  public void noop() {
    calls.noop();
  }

  @Benchmark
  public long add() {
    return calls.add(left, right);
  }

  @Benchmark
  public double twice() {
    return calls.twice(number);
  }

  @Benchmark
  public String str32() {
    return calls.upper(shortText);
  }

  @Benchmark
  public String str1k() {
    return calls.upper(longText);
  }

  @Benchmark
  public double kwargs() {
    return calls.scale(number, factor);
  }

  @Benchmark
  public long method() {
    return calls.bump(1);
  }

  @Benchmark
  public long getattr() {
    return calls.count();
  }

  @Benchmark
  public double list_in() {
    return calls.total(list);
  }

  @Benchmark
  public double list_out() {
    return calls.sumOfFloats();
  }

  @Benchmark
  public double[] list_to_array() {
    return calls.floatsAsArray();
  }

  @Benchmark
  public long map_in() {
    return calls.totalValues(map);
  }

  @Benchmark
  public long map_out() {
    return calls.sumOfWords();
  }

  @Benchmark
  public double row() {
    return calls.enrichedTotal(fields);
  }

  @Benchmark
  public Exception raise() {
    try {
      calls.fail();
    } catch (Exception e) { // PemJa throws a checked exception without declaring it.
      return e;
    }
    throw new AssertionError("wrong answer: fail() returned");
  }

  @Benchmark
  public double array1m() {
    return calls.arraySum(array);
  }
}
