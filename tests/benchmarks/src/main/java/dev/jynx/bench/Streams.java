package dev.jynx.bench;

import static dev.jynx.bench.Measurement.expect;

import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Java streams that call a Python function {@code n} times. Each is named for its row. */
public final class Streams {
  private static final double SUM = 249_750;

  private final List<Double> numbers = Callee.numbers(1000);

  public void noop(Runnable noop, int n) {
    LongStream.range(0, n).forEach(i -> noop.run());
  }

  public void add(LongBinaryOperator add, int n) {
    expect(n * (n - 1L) / 2, LongStream.range(0, n).reduce(0, add));
  }

  public void str32(UnaryOperator<String> upper, int n) {
    Stream<String> texts = Stream.generate(() -> JavaCallsPython.TEXT).limit(n);
    expect(JavaCallsPython.UPPER_TEXT, texts.map(upper).reduce("", (earlier, later) -> later));
  }

  public void method(LongUnaryOperator bump, int n) {
    long last = LongStream.generate(() -> 1).limit(n).map(bump).max().orElseThrow();
    expect(last, bump.applyAsLong(0));
  }

  public void list_in(ToDoubleFunction<List<Double>> total, int n) {
    expect(n * SUM, Stream.generate(() -> numbers).limit(n).mapToDouble(total).sum());
  }

  public void list_out(Supplier<List<Double>> floats, int n) {
    expect(n * SUM, Stream.generate(floats).limit(n).mapToDouble(Calls::sumOfElements).sum());
  }
}
