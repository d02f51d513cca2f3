package dev.jynx.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.tests.support.PythonTestBase;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StringTest extends PythonTestBase {
  /** A Python literal and the same text in Java, for each of CPython's three storage widths. */
  static Stream<Arguments> texts() {
    return Stream.of(
        Arguments.of("''", ""),
        Arguments.of("'plain'", "plain"),
        Arguments.of("'a\\x00b'", "a\0b"),
        Arguments.of("'\\x7f\\x80\\xff'", "\177\200\377"),
        Arguments.of("'\\u20ac\\uffff'", "\u20ac\uffff"),
        Arguments.of("'\\ufeffa\\ufffe'", "\ufeffa\ufffe"),
        Arguments.of("'a\\U0001f600b'", "a\ud83d\ude00b"),
        Arguments.of("'\\U0010ffff'", "\udbff\udfff"),
        Arguments.of("'a\\ud800'", "a\ud800"),
        Arguments.of("'\\udc00a'", "\udc00a"),
        Arguments.of("'\\udc00\\ud800'", "\udc00\ud800"),
        Arguments.of("'\\ud800\\U0001f600\\udc00'", "\ud800\ud83d\ude00\udc00"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("texts")
  void aValueIsExactBothWays(String literal, String text) {
    assertEquals(text, py.eval(literal).asString());
    py.set("x", text);
    assertPython("type(x) is str and x == " + literal + " and hash(x) == hash(" + literal + ")");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("texts")
  void theNameOfAGlobalIsExact(String literal, String text) {
    py.set(text, 7);
    assertPython("globals()[" + literal + "] == 7");
    assertEquals(7, py.get(text).asLong());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("texts")
  void theNameOfAnAttributeOrKeywordIsExact(String literal, String text) {
    py.exec("class Box: pass\nbox = Box()");
    PyObject box = py.get("box");
    box.setAttr(text, py.eval("lambda **keywords: keywords[" + literal + "]"));
    assertPython("list(vars(box)) == [" + literal + "]");
    assertEquals(7, box.invoke(text, Py.kw(text, 7)).asLong());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("texts")
  void anExceptionMessageIsExact(String literal, String text) {
    PyException raised =
        assertRaises("ValueError", () -> py.exec("raise ValueError('<' + " + literal + ")"));
    assertEquals("ValueError: <" + text, raised.getMessage());
  }

  @Test
  void sourceCodeMayHoldAnyWellFormedText() {
    py.exec("größe = '😀€'");
    assertPython("[ord(c) for c in größe] == [0x1F600, 0x20AC]");
  }

  @Test
  void aCodingLineInAStringDoesNotDecodeItAgain() {
    py.exec("# coding: latin-1\nx = 'é'");
    assertEquals("é", py.get("x").asString());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("texts")
  void aLiteralInSourceCodeIsExact(String literal, String text) {
    py.exec("x = '" + text + "'  # " + text + "\ny = f'{1}" + text + "'");
    assertPython("x == " + literal + " and y == '1' + x");
  }

  @ParameterizedTest(name = "{index}")
  @ValueSource(strings = {"x = 1\0; x = 2", "x = 1; \ud800 = 2"})
  void aNulOrASurrogateOutsideALiteralIsASyntaxError(String source) {
    assertRaises("SyntaxError", () -> py.exec(source));
    assertPython("'x' not in globals()");
  }

  @Test
  void twoSurrogatesThatJavaWouldReadAsOneCharacterThrow() {
    assertThrows(ConversionException.class, () -> py.eval("'\\ud83d' + '\\ude00'").asString());
    assertEquals("ok", py.eval("'ok'").asString());
  }

  @Test
  void aStringOfManyMegabytesCrossesBothWays() {
    String text = "a€😀".repeat(1_000_000);
    assertTrue(text.equals(py.eval("lambda s: s[:3] * (len(s) // 3)").call(text).asString()));
  }

  @Test
  void asStringOfWhatIsNoStringThrows() {
    assertThrows(ConversionException.class, () -> py.eval("1").asString());
    assertThrows(ConversionException.class, () -> py.eval("b'a'").asString());
  }
}
