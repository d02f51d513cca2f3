package dev.jynx.bench;

import static dev.jynx.bench.Measurement.expect;

import dev.jynx.bench.Functions.Function;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The {@link Input}s in which Java calls Python. Each thread starts the bridge for itself. */
@State(Scope.Thread)
public class InputMeasurement {
  private static final String GREEK = "ξεσκεπάζω την ψυχοφθόρα βδελυγμί";
  private static final String EMOJI = "thirty characters and a smile 😀";
  private static final int MILLION = 1_000_000;
  private static final double SUM_OF_A_MILLION = 249_999_750_000.0;
  private static final double WORTH = 0.5 * 4950 + 2 * 100;
  private static final int LIVE_HANDLES = 250_000;

  private Functions python;
  private Callable<?> operation;
  private int turn;

  @Setup
  public void startAndCheck() throws Exception {
    Job job = Measurement.job();
    synchronized (InputMeasurement.class) {
      python = (Functions) job.bridge().start();
      python.exec("from inputs import *\nfrom pure_python import fibonacci");
    }
    operation = prepare((Input) job.work());
  }

  @Benchmark
  public Object run() throws Exception {
    return operation.call();
  }

  private Callable<?> prepare(Input input) throws Exception {
    return switch (input) {
      case GREEK32 -> upper(GREEK);
      case GREEK64K -> upper(GREEK.repeat(2048));
      case EMOJI1K -> upper(EMOJI.repeat(32));
      case BIG_INTEGER -> {
        BigInteger number = BigInteger.valueOf(3).pow(160);
        yield exact("successor", number, BigInteger::new, number.add(BigInteger.ONE));
      }
      case DATE_TIME -> {
        LocalDateTime moment = LocalDateTime.parse("2024-02-28T13:14:15.123456");
        yield exact("next_day", moment, LocalDateTime::parse, moment.plusDays(1));
      }
      case DECIMAL ->
          exact(
              "with_tax", new BigDecimal("1234.56"), BigDecimal::new, new BigDecimal("1469.1264"));
      case NESTED_IN -> call("worth", orders(), WORTH);
      case NESTED_OUT -> {
        Function orders = python.function("orders");
        yield checked(WORTH, () -> worth((List<?>) orders.call()));
      }
      case MILLION_IN -> call("total", Callee.numbers(MILLION), SUM_OF_A_MILLION);
      case MILLION_OUT -> {
        python.exec("FLOATS[:] = [i * 0.5 for i in range(" + MILLION + ")]");
        yield checked(SUM_OF_A_MILLION, python::sumOfFloats);
      }
      case MANY_FUNCTIONS -> manyFunctions();
      case MANY_TYPES -> manyTypes();
      case LIVE_HANDLES -> liveHandles();
      case CLOSED_HANDLES -> {
        LongFunction<AutoCloseable> box = boxes();
        yield () -> {
          AutoCloseable handle = box.apply(MILLION);
          handle.close();
          return handle;
        };
      }
      case DROPPED_HANDLES -> {
        LongFunction<AutoCloseable> box = boxes();
        yield () -> box.apply(MILLION);
      }
      case STREAM -> {
        LongUnaryOperator successor = python.operator("successor");
        long n = Input.STREAM_LENGTH;
        yield checked(n * (n + 1) / 2, () -> LongStream.range(0, n).map(successor).sum());
      }
      case FOUR_THREADS -> checked(MILLION + 234L, () -> python.add(MILLION, 234));
      case ONE_THREAD, TWO_THREADS -> call("fibonacci", 20L, 6765L);
      default -> throw new IllegalArgumentException(input + " is a loop in Python");
    };
  }

  private static Callable<?> checked(Object expected, Callable<?> operation) throws Exception {
    expect(expected, operation.call());
    return operation;
  }

  private Callable<?> call(String name, Object argument, Object expected) throws Exception {
    Function function = python.function(name);
    return checked(expected, () -> function.call(argument));
  }

  private Callable<?> upper(String text) throws Exception {
    return checked(text.toUpperCase(Locale.ROOT), () -> python.upper(text));
  }

  /** A bridge that does not convert the type sends it as text, as its users do. */
  private Callable<?> exact(
      String name, Object value, java.util.function.Function<String, ?> parse, Object expected)
      throws Exception {
    if (python.converts(value.getClass())) {
      return call(name, value, expected);
    }
    Function function = python.function(name + "_as_text");
    return checked(expected, () -> parse.apply((String) function.call(value.toString())));
  }

  /** The same as ORDERS in inputs.py, and mutable throughout. */
  private static List<Object> orders() {
    List<Object> orders = new ArrayList<>();
    for (long i = 0; i < 100; i++) {
      Object item = new HashMap<>(Map.of("name", "item" + i, "price", 0.5));
      Object tags = new ArrayList<>(List.of("new", "sale"));
      orders.add(new HashMap<>(Map.of("qty", i, "item", item, "tags", tags)));
    }
    return orders;
  }

  private static double worth(List<?> orders) {
    double worth = 0;
    for (Object order : orders) {
      worth += (Long) field(order, "qty") * (Double) field(field(order, "item"), "price");
      worth += ((List<?>) field(order, "tags")).size();
    }
    return worth;
  }

  private static Object field(Object map, String name) {
    return Objects.requireNonNull(((Map<?, ?>) map).get(name));
  }

  private Callable<?> manyFunctions() throws Exception {
    List<Function> functions =
        IntStream.range(0, Input.KINDS).mapToObj(i -> python.function("plus" + i)).toList();
    return checked(
        MILLION + 28L,
        () -> {
          long number = MILLION;
          for (Function function : functions) {
            number = ((Number) function.call(number)).longValue();
          }
          return number;
        });
  }

  /** A hash is the same for a small number in any integer's box. */
  private Callable<?> manyTypes() throws Exception {
    Object[] values = {1L << 40, 70_000, (short) 300, (byte) 7, 1.5, "text", true, null};
    Object[] results = new Object[Input.KINDS];
    Function same = python.function("same");
    return checked(
        Arrays.hashCode(values),
        () -> {
          Arrays.setAll(results, i -> same.call(values[i]));
          return Arrays.hashCode(results);
        });
  }

  private Callable<?> liveHandles() throws Exception {
    List<AutoCloseable> handles = LongStream.range(0, LIVE_HANDLES).mapToObj(boxes()).toList();
    Function unbox = python.function("unbox");
    return checked(
        1L,
        () -> {
          turn = (turn + 1) % LIVE_HANDLES;
          return ((Number) unbox.call(handles.get(turn))).longValue();
        });
  }

  private LongFunction<AutoCloseable> boxes() {
    LongFunction<AutoCloseable> box = python.handles("box");
    expect(7L, ((Number) python.function("unbox").call(box.apply(7))).longValue());
    return box;
  }
}
