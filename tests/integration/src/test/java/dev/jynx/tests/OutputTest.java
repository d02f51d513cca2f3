package dev.jynx.tests;

import static dev.jynx.tests.support.Checks.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jynx.Python;
import dev.jynx.tests.support.ChildJvm;
import dev.jynx.tests.support.Mode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where {@code print} and Jynx's own diagnostics go. */
@Tag(Mode.BOTH)
class OutputTest {
  @Test
  void printReachesTheBuildersWritersExactly() {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    try (Python py = Mode.builder().stdout(out).stderr(err).start()) {
      py.exec("import sys; print('é😀', 1); print('a\\0b', end=''); print('bad', file=sys.stderr)");
      assertEquals("é😀 1\na\0b", out.toString());
      assertEquals("bad\n", err.toString());
    }
  }

  @Test
  void eachNamespacePrintsToItsOwnWriter() {
    StringWriter first = new StringWriter();
    StringWriter second = new StringWriter();
    try (Python a = Mode.builder().stdout(first).start();
        Python b = Mode.builder().stdout(second).start()) {
      a.exec("print('a1')");
      b.exec("print('b1')");
      a.eval("lambda: print('a2')").call();
    }
    assertEquals("a1\na2\n", first.toString());
    assertEquals("b1\n", second.toString());
  }

  @Test
  void redirectStdoutStillWorks() {
    StringWriter out = new StringWriter();
    try (Python py = Mode.builder().stdout(out).start()) {
      py.exec(
          """
          import contextlib, io
          with contextlib.redirect_stdout(io.StringIO()) as caught:
              print("inside")
          print(caught.getvalue().upper(), end="")
          """);
    }
    assertEquals("INSIDE\n", out.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "io.TextIOWrapper(sys.stdout.buffer, 'utf-8')",
        "io.TextIOWrapper(sys.stdout.detach(), 'latin-1')",
        "io.TextIOWrapper(sys.stdout.buffer, 'utf-16')",
        "io.TextIOWrapper(sys.stdout.buffer, 'utf-8-sig', line_buffering=True)",
        "codecs.getwriter('utf-8')(sys.stdout.detach())",
        "codecs.getwriter('cp1252')(sys.stdout.buffer)",
        "codecs.getwriter('utf-16')(sys.stdout.buffer)",
        "codecs.getwriter('gb18030')(sys.stdout.buffer)"
      })
  void aStreamThatIsWrappedAgainStillReachesEachWriterAtOnce(String wrapper) {
    StringWriter first = new StringWriter();
    StringWriter second = new StringWriter();
    try (Python a = Mode.builder().stdout(first).start();
        Python b = Mode.builder().stdout(second).start()) {
      a.exec("import codecs, io, sys; original = sys.stdout");
      try {
        a.exec("sys.stdout = " + wrapper + "; print('é', end='')");
        b.exec("print('ü')");
        assertEquals("é", first.toString());
      } finally {
        a.exec("sys.stdout = original");
      }
      b.exec("import sys; sys.stdout.buffer.write('中'.encode())");
      // On Windows a wrapper ends its lines as Python's files do.
      assertEquals("ü\n中", second.toString().replace("\r", ""));
    }
  }

  @Test
  void eachScriptMayWrapTheStreamsAgain() throws Exception {
    String wrap =
        """
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
        sys.stderr = io.TextIOWrapper(sys.stderr.detach())
        print("out"); print("err", file=sys.stderr); System.out.println("java")
        """;
    ChildJvm.Result result =
        ChildJvm.executing("import io, sys; from java.lang import System\n" + wrap + wrap).run();
    assertEquals("out\njava\nout\njava\n", result.out(), result::toString);
    assertEquals("err\nerr\n", result.err());
  }

  @Test
  void aWriterThatFailsMakesPrintThrow() throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();
    try (Python py = Mode.builder().stdout(closed).start()) {
      assertThrows(RuntimeException.class, () -> py.exec("print('lost', flush=True)"));
      assertEquals(2, py.eval("1 + 1").asLong());
    }
  }

  @Test
  void printReachesSystemOutAndErrInOrderWithJavasOwnOutput() throws Exception {
    ChildJvm.Result result = ChildJvm.of(Interleave.class).run();
    assertEquals(
        "java 1\npython 2\njava 3, python 4\ncaptured: python 5\n", result.out(), result::toString);
    assertEquals("python error\n", result.err());
  }

  @Test
  void tracingEventsReachSystemLogger() throws Exception {
    assertContains(ChildJvm.of(Logging.class).output(), "FINE", "started CPython");
  }

  static final class Interleave {
    public static void main(String[] arguments) {
      PrintStream original = System.out;
      try (Python py = Mode.start()) {
        System.out.println("java 1");
        py.exec("print('python 2')");
        System.out.print("java 3, ");
        py.exec("import sys; print('python 4'); print('python error', file=sys.stderr)");

        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured, true, StandardCharsets.UTF_8));
        py.exec("print('python 5')");
        original.print("captured: " + captured.toString(StandardCharsets.UTF_8));
      }
    }
  }

  /** By default System.Logger writes to java.util.logging, where DEBUG is called FINE. */
  static final class Logging {
    private static final Logger LOGGER = Logger.getLogger("dev.jynx");

    public static void main(String[] arguments) throws InterruptedException {
      CountDownLatch logged = new CountDownLatch(1);
      LOGGER.setLevel(Level.FINE);
      LOGGER.setFilter(
          event -> {
            System.out.println(event.getLevel().getName() + " " + event.getMessage());
            if (event.getMessage().contains("started CPython")) {
              logged.countDown();
            }
            return false;
          });
      Mode.start().close();
      logged.await();
    }
  }
}
