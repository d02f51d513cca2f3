package dev.jynx.tests.typed;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.Python;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Java's streams are files in Python, and Python's files are streams. */
class FileTest extends TypedTestBase {
  private static final String TEXT = "name,n\r\n\u00e9\ud83d\ude00,1\r\n";

  public static final class Overloaded {
    public static String read(byte[] bytes) {
      return "bytes";
    }

    public static String read(InputStream stream) throws IOException {
      return "stream " + stream.readAllBytes().length;
    }

    public static String read(Reader reader) throws IOException {
      return "reader " + (char) reader.read();
    }
  }

  private static final class Watched extends ByteArrayInputStream {
    boolean isClosed;

    Watched(String text) {
      super(text.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
      isClosed = true;
    }
  }

  @BeforeEach
  void importModules() {
    py.exec("import io, jynx, pandas, pickle, tempfile, zipfile");
  }

  @Test
  void pandasReadsAndWritesThem() {
    PyObject read = py.eval("pandas.read_csv");
    for (Object source : List.of(new Watched(TEXT), new StringReader(TEXT))) {
      PyObject frame = read.call(source);
      StringWriter text = new StringWriter();
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (Object sink : List.of(text, bytes)) {
        frame.invoke("to_csv", sink, Py.kw("index", false), Py.kw("lineterminator", "\r\n"));
      }
      assertEquals(TEXT, text.toString());
      assertEquals(TEXT, bytes.toString(StandardCharsets.UTF_8));
    }
  }

  @Test
  void anArchiveAndAPickleGoThrough() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    py.set("out", bytes);
    py.exec("with zipfile.ZipFile(out, 'w') as z: z.writestr('a', pickle.dumps([1]))");
    py.set("zipped", bytes.toByteArray());
    InputStream entry =
        py.eval("zipfile.ZipFile(io.BytesIO(zipped)).open('a')").as(InputStream.class);
    assertEquals("[1]", py.eval("pickle.load").call(new BufferedInputStream(entry)).toString());
  }

  @Test
  void randomBytesAndTextSurviveReadsOfAnySize() {
    Random random = new Random(21);
    py.exec(
        "def pieces(file, size): return file.read(0).join(iter(lambda: file.read(size),"
            + " file.read(0)))");
    for (int size : new int[] {1, 7, 8193, 1 << 20, -1}) {
      byte[] bytes = new byte[size == 1 ? 1000 : 700_001];
      random.nextBytes(bytes);
      assertArrayEquals(
          bytes, py.get("pieces").call(new ByteArrayInputStream(bytes), size).as(byte[].class));
      StringBuilder text = new StringBuilder();
      random.ints(bytes.length / 10, 0, 0x20000).forEach(text::appendCodePoint);
      PyObject read = py.get("pieces").call(new StringReader(text.toString()), size);
      assertTrue(py.eval("lambda a, b: a == b").call(read, text.toString()).asBoolean());
    }
  }

  @Test
  void aStreamThatIsPassedAgainGoesOnWhereItWas() {
    PyObject line = py.eval("lambda f: f.readline().strip()");
    Watched stream = new Watched("a\nb\nc\n");
    Reader reader = new StringReader("\u00e9\n\u00e8\n");
    assertEquals("b'a' \u00e9", line.call(stream) + " " + line.call(reader));
    assertEquals("b'b' \u00e8", line.call(stream) + " " + line.call(reader));
    py.set("kept", stream);
    assertTrue(py.eval("lambda f: f is kept").call(stream).asBoolean());
    assertEquals("b'c'", line.call(stream).toString());
  }

  @Test
  void onlyClosingClosesTheStream() {
    Watched stream = new Watched("a");
    py.eval("lambda f: f.read(0)").call(stream);
    Python.collect();
    assertFalse(stream.isClosed);
    py.set("file", stream);
    py.exec("with file: pass");
    assertTrue(stream.isClosed);
    assertRaises("ValueError", () -> py.exec("file.read()"));
  }

  @Test
  void aKeptFileHoldsNothingBack() {
    StringWriter text = new StringWriter();
    py.set("out", text);
    py.exec("print(1, 2, file=out, end='')");
    assertEquals("1 2", text.toString());
    assertPython("isinstance(out, io.TextIOBase) and not out.readable()");
    assertRaises("TypeError", () -> py.exec("out.write(b'a')"));
  }

  @Test
  void aStreamsFailureIsAnOsError() {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("unplugged");
          }
        };
    py.set("file", broken);
    py.exec("try: file.read()\nexcept OSError as e: reason = str(e)");
    assertPython("reason == 'unplugged'");
  }

  @Test
  void wrappingKeepsTheJavaObject() {
    py.set("out", Py.wrap(new StringWriter()));
    assertPython("out.append('a').toString() == 'a'");
  }

  @Test
  void pythonsFilesAreStreams() throws IOException {
    py.exec("binary, text = tempfile.NamedTemporaryFile(), io.StringIO(newline='')");
    OutputStream out = py.get("binary").as(OutputStream.class);
    out.write(new byte[] {1, 2, -1}, 1, 2);
    out.write(4);
    py.exec("binary.seek(0)");
    try (InputStream in = py.get("binary").as(InputStream.class)) {
      assertEquals(2, in.read());
      assertArrayEquals(new byte[] {-1, 4}, in.readAllBytes());
      assertEquals(-1, in.read());
      assertTrue(py.eval("lambda f: f is binary").call(in).asBoolean());
    }
    assertPython("binary.closed");
    assertThrows(IOException.class, () -> out.write(1));

    Writer writer = py.get("text").as(Writer.class);
    for (char letter : TEXT.toCharArray()) {
      writer.write(letter);
    }
    assertEquals(TEXT.length() - 1, py.eval("len(text.getvalue()) + text.seek(0)").asLong());
    Reader reader = py.get("text").as(Reader.class);
    StringBuilder read = new StringBuilder();
    for (int letter; (letter = reader.read()) >= 0; ) {
      read.append((char) letter);
    }
    assertEquals(TEXT, read.toString());
  }

  @Test
  void aFileChoosesTheOverloadOfItsKind() {
    py.set("java", new Overloaded());
    assertPython("java.read(io.BytesIO(b'ab')) == 'stream 2'");
    assertPython("java.read(io.StringIO('ab')) == 'reader a'");
    assertPython("java.read(bytearray(1)) == 'bytes'");
  }

  @Test
  void aFileOfAnotherKindIsRefused() {
    assertRefused(() -> py.eval("io.StringIO()").as(InputStream.class), "it is a text file");
    assertRefused(
        () -> py.eval("io.BufferedReader(io.BytesIO())").as(OutputStream.class), "not writable");
    assertRefused(() -> py.eval("[]").as(Reader.class), "no method read");
  }
}
