package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jynx.Py;
import dev.jynx.PyComplex;
import dev.jynx.PyObject;
import dev.jynx.PyRange;
import dev.jynx.PySingleton;
import dev.jynx.PySlice;
import dev.jynx.PyTuple;
import dev.jynx.tests.support.PythonTestBase;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Random nested values cross in each direction. Each comes with a Python literal of the same value,
 * so CPython's parser is the reference and two faults cannot cancel out.
 */
class RoundTripTest extends PythonTestBase {
  private static final long SEED = Long.getLong("jynx.test.seed", 20_270_101L);
  private static final int SAMPLES = 500;
  private static final int MAX_DEPTH = 4;

  record Sample(Object java, String literal) {}

  private final Random random = new Random(SEED);
  private final LibraryValues libraryValues = new LibraryValues(random);

  @BeforeEach
  void importNames() {
    py.exec(LibraryValues.IMPORTS);
  }

  @Test
  void javaValuesArriveAsTheirLiteralsWould() {
    // Unlike ==, ascii tells 1 from 1.0 and True, and 0.0 from -0.0, and it sees a dict's order.
    PyObject ascii = py.eval("ascii");
    for (int i = 0; i < SAMPLES; i++) {
      Sample sample = value(MAX_DEPTH);
      assertEquals(
          py.eval("ascii(" + sample.literal() + ")").asString(),
          ascii.call(new Object[] {sample.java()}).asString(),
          "seed " + SEED);
    }
  }

  @Test
  void pythonValuesArriveAsTheirJavaCounterparts() {
    for (int i = 0; i < SAMPLES; i++) {
      Sample sample = value(MAX_DEPTH);
      assertEquals(
          comparable(sample.java()),
          comparable(py.eval(sample.literal()).toJava()),
          "seed " + SEED + ": " + sample.literal());
    }
  }

  @Test
  void valuesComeBackUnchanged() {
    PyObject identity = py.eval("lambda x: x");
    for (int i = 0; i < SAMPLES; i++) {
      Sample sample = value(MAX_DEPTH);
      Object back = identity.call(new Object[] {sample.java()}).toJava();
      assertEquals(
          comparable(sample.java()), comparable(back), "seed " + SEED + ": " + sample.literal());
    }
  }

  /** A plain copy whose {@code equals} also compares the content of bytes and the order of keys. */
  private static Object comparable(Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    if (value instanceof List<?> list) {
      List<Object> items = list.stream().map(RoundTripTest::comparable).toList();
      return List.of(list instanceof PyTuple ? "tuple" : "list", items);
    }
    if (value instanceof PyComplex number) {
      return List.of("complex", number.real(), number.imag());
    }
    if (value instanceof PyRange range) {
      return List.of("range", range.start(), range.stop(), range.step());
    }
    if (value instanceof PySlice slice) {
      return List.of("slice", comparable(Arrays.asList(slice.start(), slice.stop(), slice.step())));
    }
    if (value instanceof Map<?, ?> map) {
      return Map.of(
          comparable(new ArrayList<>(map.keySet())), comparable(new ArrayList<>(map.values())));
    }
    return value;
  }

  private Sample value(int depth) {
    return switch (random.nextInt(depth == 0 ? 10 : 18)) {
      case 0 -> new Sample(null, "None");
      case 1 -> random.nextBoolean() ? new Sample(true, "True") : new Sample(false, "False");
      case 2 -> integer();
      case 3 -> floatingPoint();
      case 4 -> string();
      case 5 -> bytes();
      case 6, 7 -> libraryValues.next();
      case 8, 9 -> builtin();
      case 10, 11 -> tuple(depth - 1);
      case 12, 13, 14 -> list(depth - 1);
      default -> dict(depth - 1);
    };
  }

  private Sample integer() {
    BigInteger magnitude = new BigInteger(random.nextInt(130), random);
    BigInteger value = random.nextBoolean() ? magnitude : magnitude.not();
    Object java = value.bitLength() < Long.SIZE ? (Object) value.longValue() : value;
    return new Sample(java, value.toString());
  }

  private Sample floatingPoint() {
    double value = Double.longBitsToDouble(random.nextLong());
    return new Sample(value, "float.fromhex('" + Double.toHexString(value) + "')");
  }

  private Sample string() {
    int[] limits = {0x80, 0x100, 0x10000, 0x110000};
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(40), 0, limits[random.nextInt(limits.length)])
        .forEach(text::appendCodePoint);
    // Read back from the text, where two random surrogates may have joined into one character.
    String escapes =
        text.codePoints().mapToObj(c -> String.format("\\U%08x", c)).collect(Collectors.joining());
    return new Sample(text.toString(), "'" + escapes + "'");
  }

  private Sample bytes() {
    byte[] bytes = new byte[random.nextInt(20)];
    random.nextBytes(bytes);
    return new Sample(bytes, "bytes.fromhex('" + HexFormat.of().formatHex(bytes) + "')");
  }

  private Sample builtin() {
    return switch (random.nextInt(7)) {
      case 0, 1 -> complex(floatingPoint(), floatingPoint());
      case 2, 3 -> range(random.nextLong(), random.nextLong(), random.nextLong() | 1);
      case 4, 5 -> slice(value(0), integer(), new Sample(null, "None"));
      default ->
          random.nextBoolean()
              ? new Sample(PySingleton.ELLIPSIS, "...")
              : new Sample(PySingleton.NOT_IMPLEMENTED, "NotImplemented");
    };
  }

  private static Sample complex(Sample real, Sample imag) {
    return new Sample(
        PyComplex.of((Double) real.java(), (Double) imag.java()),
        "complex(" + real.literal() + ", " + imag.literal() + ")");
  }

  private static Sample range(long start, long stop, long step) {
    return new Sample(
        PyRange.of(start, stop, step), "range(" + start + ", " + stop + ", " + step + ")");
  }

  private static Sample slice(Sample start, Sample stop, Sample step) {
    return new Sample(
        PySlice.of(start.java(), stop.java(), step.java()),
        "slice(" + String.join(", ", start.literal(), stop.literal(), step.literal()) + ")");
  }

  private Sample tuple(int depth) {
    Sample list = list(depth);
    return new Sample(Py.tuple(((List<?>) list.java()).toArray()), "tuple(" + list.literal() + ")");
  }

  private Sample list(int depth) {
    List<Object> list = new ArrayList<>();
    StringJoiner literal = new StringJoiner(", ", "[", "]");
    // Lists of one kind of number are the likeliest to take a short cut.
    int kind = random.nextInt(4);
    for (int remaining = random.nextInt(6); remaining > 0; remaining--) {
      Sample element = kind == 0 ? floatingPoint() : kind == 1 ? integer() : value(depth);
      list.add(element.java());
      literal.add(element.literal());
    }
    return new Sample(list, literal.toString());
  }

  private Sample dict(int depth) {
    Map<Object, Object> map = new LinkedHashMap<>();
    StringJoiner literal = new StringJoiner(", ", "{", "}");
    for (int remaining = random.nextInt(5); remaining > 0; remaining--) {
      Sample key = random.nextBoolean() ? string() : integer();
      Sample value = value(depth);
      map.put(key.java(), value.java());
      literal.add(key.literal() + ": " + value.literal());
    }
    return new Sample(map, literal.toString());
  }
}
