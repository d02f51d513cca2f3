package dev.jynx.jython;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.core.PyString;
import org.python.core.PyUnicode;

/** Jython's {@code str} is UTF-8 text, and CPython's is a {@code str} where ASCII will do. */
final class Text {
  private Text() {}

  static String read(PyString text) {
    String content = text.getString();
    return text instanceof PyUnicode || isAscii(content) ? content : decode(content);
  }

  static PyString present(String text) {
    return isAscii(text) ? new PyString(text) : new PyUnicode(text);
  }

  /** For where Python 2 wants a {@code str}, as from {@code repr}. */
  static PyString utf8(String text) {
    return new PyString(
        new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
  }

  static PyObject utf8IfUnicode(PyObject value) {
    return value instanceof PyUnicode text ? utf8(text.getString()) : value;
  }

  private static boolean isAscii(String text) {
    int seen = 0;
    for (int i = 0; i < text.length(); i++) {
      seen |= text.charAt(i);
    }
    return seen < 0x80;
  }

  private static String decode(String bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes.getBytes(StandardCharsets.ISO_8859_1));
    CharBuffer out = CharBuffer.allocate(bytes.length());
    if (StandardCharsets.UTF_8.newDecoder().decode(in, out, true).isError()) {
      throw Py.UnicodeDecodeError(
          "utf-8",
          bytes,
          in.position(),
          in.position() + 1,
          "CPython takes a str as UTF-8 text; use cpython.bytes(...) for bytes");
    }
    return out.flip().toString();
  }
}
