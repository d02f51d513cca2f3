package dev.jynx.internal.convert;

import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.types.PythonProxy;
import dev.jynx.internal.wire.Sort;
import dev.jynx.internal.wire.Want;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.reflect.Type;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Objects;

/** A stream, a reader or a writer that forwards to a Python file, and holds nothing back. */
final class FileTarget extends Target {
  private static final String HELPERS = "jynx._files";

  /** The most that one crossing carries. */
  private static final int STEP = 1 << 20;

  private final boolean isText = raw == Reader.class || raw == Writer.class;

  private FileTarget(Type type) {
    super(type);
  }

  /** Its declared type keeps the verifier from loading this class for the caller. */
  static Target create(Type type) {
    return new FileTarget(type);
  }

  static boolean serves(Class<?> raw) {
    return raw == InputStream.class
        || raw == OutputStream.class
        || raw == Reader.class
        || raw == Writer.class;
  }

  @Override
  int want() {
    return Want.OBJECT;
  }

  @Override
  int costOfObject(PythonArgument argument) {
    return argument.sort() == (isText ? Sort.TEXT_FILE : Sort.BINARY_FILE) ? 1 : NEVER;
  }

  @Override
  Object make(Object source, Object content) {
    if (!(content instanceof PyObject object)) {
      return TypeCodec.NO_MATCH;
    }
    Namespace namespace = Namespace.of(object);
    boolean reads = raw == InputStream.class || raw == Reader.class;
    if (namespace.callForValue(HELPERS, "unfit", object, isText, reads) instanceof String reason) {
      throw ConversionErrors.mismatch(object, type, ": " + reason);
    }
    PyObject file = namespace.call("jynx._typed", "itself", object);
    if (isText) {
      return reads ? new TextIn(file) : new TextOut(file);
    }
    return reads ? new BytesIn(file) : new BytesOut(file);
  }

  private static PyObject call(String helper, PyObject file, Object argument) throws IOException {
    try {
      return Namespace.of(file).call(HELPERS, helper, file, argument);
    } catch (PyException raised) {
      throw raised.getCause() instanceof IOException java
          ? java
          : new IOException(raised.getMessage(), raised);
    }
  }

  private static void callIfAble(PyObject file, String method) throws IOException {
    call("call_if_able", file, method).close();
  }

  private static final class BytesIn extends InputStream implements PythonProxy {
    private final PyObject file;

    BytesIn(PyObject file) {
      this.file = file;
    }

    @Override
    public PyObject target() {
      return file;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, target.length);
      byte[] bytes = call("read", file, Math.min(length, STEP)).as(byte[].class);
      System.arraycopy(bytes, 0, target, offset, bytes.length);
      return bytes.length == 0 && length > 0 ? -1 : bytes.length;
    }

    @Override
    public void close() throws IOException {
      callIfAble(file, "close");
    }
  }

  private static final class BytesOut extends OutputStream implements PythonProxy {
    private final PyObject file;

    BytesOut(PyObject file) {
      this.file = file;
    }

    @Override
    public PyObject target() {
      return file;
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, source.length);
      for (int at = offset, end = offset + length, count; at < end; at += count) {
        count = Math.min(STEP, end - at);
        call("write", file, Arrays.copyOfRange(source, at, at + count));
      }
    }

    @Override
    public void flush() throws IOException {
      callIfAble(file, "flush");
    }

    @Override
    public void close() throws IOException {
      callIfAble(file, "close");
    }
  }

  private static final class TextIn extends Reader implements PythonProxy {
    private final PyObject file;

    /** One of Python's letters may be two of Java's. */
    private CharBuffer ahead = CharBuffer.allocate(0);

    TextIn(PyObject file) {
      this.file = file;
    }

    @Override
    public PyObject target() {
      return file;
    }

    @Override
    public synchronized int read(char[] target, int offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, target.length);
      if (!ahead.hasRemaining()) {
        ahead = CharBuffer.wrap(call("read", file, Math.min(length, STEP)).asString());
      }
      int count = Math.min(length, ahead.remaining());
      ahead.get(target, offset, count);
      return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public void close() throws IOException {
      callIfAble(file, "close");
    }
  }

  private static final class TextOut extends Writer implements PythonProxy {
    private final PyObject file;

    /** The first half of a pair of surrogates, which Python must get as one letter. */
    private String held = "";

    TextOut(PyObject file) {
      this.file = file;
    }

    @Override
    public PyObject target() {
      return file;
    }

    @Override
    public synchronized void write(char[] source, int offset, int length) throws IOException {
      String text = held + new String(source, offset, length);
      int end = text.length();
      end -= end > 0 && Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
      held = text.substring(end);
      call("write", file, text.substring(0, end));
    }

    @Override
    public void flush() throws IOException {
      callIfAble(file, "flush");
    }

    @Override
    public synchronized void close() throws IOException {
      String rest = held;
      held = "";
      if (!rest.isEmpty()) {
        call("write", file, rest);
      }
      callIfAble(file, "close");
    }
  }
}
