package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyComplex;
import dev.jynx.PyObject;
import dev.jynx.PyRange;
import dev.jynx.PySingleton;
import dev.jynx.PySlice;
import dev.jynx.tests.support.Machine;
import dev.jynx.tests.support.PythonTestBase;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The mirrored values other than scalars and times. */
class ValueTypeTest extends PythonTestBase {
  @BeforeEach
  void importNames() {
    py.exec(
        "import decimal, enum, os, uuid; from decimal import Decimal; from pathlib import Path");
  }

  @Test
  void aComplexKeepsBothPartsBitForBit() {
    PyComplex number = (PyComplex) py.eval("complex(-0.0, float('inf'))");
    assertEquals(-0.0, number.real());
    assertEquals(Double.POSITIVE_INFINITY, number.imag());
    assertEquals("(1.5-2j)", repr(PyComplex.of(1.5, -2)));
    assertEquals(PyComplex.of(0, 1), py.eval("1j"));
    assertThrows(ConversionException.class, number::asDouble);
  }

  @Test
  void aSliceHasItsBoundsAndSlices() {
    PySlice slice = (PySlice) py.eval("slice(1, None, -2)");
    assertEquals(
        Arrays.asList(1L, null, -2L), Arrays.asList(slice.start(), slice.stop(), slice.step()));
    assertEquals("db", py.eval("'abcd'").getItem(PySlice.of(null, 0, -2)).asString());
    assertEquals(1L, PySlice.of(1, 2).start());
  }

  @Test
  void aSliceOfOtherObjectsKeepsThem() {
    py.exec("bound = []; labels = slice('a', bound)");
    PySlice slice = (PySlice) py.get("labels");
    assertEquals("a", slice.start());
    assertTrue(((PyObject) slice.stop()).is(py.get("bound")));
    assertTrue(slice.is(py.get("labels")));
  }

  @Test
  void aRangeHasItsBounds() {
    PyRange range = (PyRange) py.eval("range(5, -2**63, -3)");
    assertEquals(
        List.of(5L, Long.MIN_VALUE, -3L), List.of(range.start(), range.stop(), range.step()));
    assertArrayEquals(new int[] {1, 4}, PyRange.of(1, 7, 3).as(int[].class));
    assertThrows(IllegalArgumentException.class, () -> PyRange.of(0, 1, 0));
  }

  @Test
  void aRangeBeyondLongIsNeverCutShort() {
    PyRange range = (PyRange) py.eval("range(2**64)");
    assertEquals(0, range.start());
    assertThrows(ConversionException.class, range::stop);
    assertEquals("range(0, 18446744073709551616)", repr(range));
  }

  @Test
  void theSingletonsAreOneObjectOnEachSide() {
    py.eval("...").close();
    assertSame(PySingleton.ELLIPSIS, py.eval("..."));
    assertSame(PySingleton.NOT_IMPLEMENTED, py.eval("NotImplemented").toJava());
    py.set("pair", Py.tuple(PySingleton.ELLIPSIS, PySingleton.NOT_IMPLEMENTED));
    assertPython("pair[0] is ... and pair[1] is NotImplemented");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1.10", "0E-9", "-1E+7", "1E-2147483647", "0.1234567890123456789012345678901234"})
  void aDecimalKeepsItsDigitsAndItsExponent(String text) {
    py.set("text", text);
    assertEquals(new BigDecimal(text), py.eval("Decimal(text)").toJava());
    py.set("number", new BigDecimal(text));
    assertPython("number.as_tuple() == Decimal(text).as_tuple()");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"NaN", "-sNaN7", "Infinity", "-Infinity", "1E+2147483649", "1E-2147483648"})
  void aDecimalThatJavaCannotHoldStaysWrapped(String text) {
    PyObject number = py.get("Decimal").call(text);
    assertSame(number, number.toJava());
    assertEquals(text, number.toString());
    assertThrows(ConversionException.class, () -> number.as(BigDecimal.class));
  }

  @Test
  void aNegativeZeroKeepsItsSignUntilItIsConverted() {
    PyObject zero = py.eval("Decimal('-0.00')");
    assertEquals("Decimal('-0.00')", repr(zero.toJava()));
    assertEquals(new BigDecimal("0.00"), zero.as(BigDecimal.class));
  }

  @Test
  void aDecimalConvertsToOtherNumbersExactlyOrNotAtAll() {
    assertEquals(1200, py.eval("Decimal('1.2E+3')").asLong());
    assertEquals(0.25, py.eval("Decimal('0.250')").asDouble());
    assertEquals(BigInteger.TEN.pow(30), py.eval("Decimal('1E+30')").as(BigInteger.class));
    for (String text : List.of("1.5", "1E+999999999", "1E-999999999", "9223372036854775808")) {
      assertThrows(ConversionException.class, py.get("Decimal").call(text)::asLong);
    }
    assertThrows(ConversionException.class, py.eval("Decimal('0.1')")::asDouble);
  }

  @Test
  void aUuidKeepsItsBits() {
    String text = "f81d4fae-7dec-11d0-a765-00a0c91e6bf6";
    assertEquals(UUID.fromString(text), py.eval("uuid.UUID('" + text + "')").toJava());
    assertEquals("UUID('" + text + "')", repr(UUID.fromString(text)));
    PyObject safe = py.eval("uuid.UUID(int=1, is_safe=uuid.SafeUUID.safe)");
    assertEquals("SafeUUID.safe", safe.getAttr("is_safe").toString());
    assertEquals(new UUID(0, 1), safe.toJava());
  }

  @Test
  void aPathCrossesAsAPath() {
    assertEquals(Path.of("../a b/c"), py.eval("Path('../a b/c')").toJava());
    assertEquals(
        (Machine.IS_WINDOWS ? "Windows" : "Posix") + "Path('/a/b')", repr(Path.of("/a/b")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"b'caf\\xc3\\xa9 +%41'", "b'not-utf8-\\xff'"})
  void bothSidesNameTheSameFileInAnyEncoding(String name, @TempDir Path directory)
      throws IOException {
    assumeTrue(
        Machine.IS_LINUX || !name.contains("not-utf8"), "only Linux takes any bytes as a name");
    py.set("directory", directory);
    py.exec("name = Path(os.fsdecode(" + name + ")); (directory / name).write_text('found')");
    assertEquals("found", Files.readString(py.eval("directory / name").as(Path.class)));
    assertEquals("found", Files.readString(directory.resolve(py.get("name").as(Path.class))));
    try (Stream<Path> files = Files.list(directory)) {
      Path listed = files.findAny().orElseThrow();
      py.set("listed", Py.tuple(listed, listed.getFileName()));
    }
    assertPython("listed == (directory / name, name)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Path('a\\0b')", "Path('//host/a')", "Path('\\ud800')"})
  void aPathThatJavaCannotHoldStaysWrapped(String value) {
    assumeTrue(!Machine.IS_WINDOWS || value.contains("\\0"), "on Windows, Java holds this path");
    PyObject path = py.eval(value);
    assertSame(path, path.toJava());
    assertThrows(ConversionException.class, () -> path.as(Path.class));
  }

  @Test
  void aPathInAnotherFileSystemStaysAJavaObject(@TempDir Path directory) throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(directory.resolve("a.zip"), Map.of("create", "true"))) {
      Path inside = zip.getPath("/etc");
      py.set("inside", inside);
      assertPython("not isinstance(inside, Path)");
      assertSame(inside, py.get("inside").toJava());
    }
  }

  @Test
  void aSubclassStaysWrappedAndAsGivesItsContent() {
    py.exec(
        """
        class Money(Decimal):
            def __str__(self): return 'a lot'
        class Number(complex): pass
        class Id(uuid.UUID): pass
        class Home(type(Path())): pass
        class Level(enum.IntEnum): HIGH = 3
        """);
    Map<String, Object> contents =
        Map.of(
            "Money('1.50')",
            new BigDecimal("1.50"),
            "Number(1, 2)",
            PyComplex.of(1, 2),
            "Id(int=5)",
            new UUID(0, 5),
            "Home('a')",
            Path.of("a"),
            "Level.HIGH",
            3L);
    contents.forEach(
        (source, content) -> {
          PyObject wrapped = py.eval(source);
          assertSame(wrapped, wrapped.toJava(), source);
          assertEquals(content, wrapped.as(content.getClass()), source);
        });
  }

  @Test
  void aFloatBecomesTheBigDecimalOfItsRepr() {
    py.exec(
        """
        import math, random, struct
        rng = random.Random(16)
        numbers = [struct.unpack('d', rng.randbytes(8))[0] for _ in range(3000)]
        numbers += [round(rng.uniform(-100, 100), 2) for _ in range(1000)]
        numbers += [2.0**n for n in range(-1074, 1024)] + [float(f'1e{n}') for n in range(-30, 30)]
        numbers = [n for n in numbers + [0.0, 2e23, 2e-3, 9999999999999998.0] if math.isfinite(n)]
        """);
    String[] printed = py.eval("[repr(n) for n in numbers]").as(String[].class);
    BigDecimal[] converted = py.get("numbers").as(BigDecimal[].class);
    for (int i = 0; i < printed.length; i++) {
      assertEquals(new BigDecimal(printed[i]), converted[i]);
    }
  }
}
