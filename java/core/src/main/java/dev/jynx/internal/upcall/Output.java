package dev.jynx.internal.upcall;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Namespace;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Where Python's {@code sys.stdout} and {@code sys.stderr} go. */
final class Output {
  private Output() {}

  /**
   * Reads whether the text is for stderr, the text, and whether to flush. Returns false if Python
   * is to write it itself.
   */
  static boolean write(Namespace namespace, Decoder request) throws IOException {
    boolean isError = Boolean.TRUE.equals(request.read());
    String text = String.valueOf(request.read());
    boolean flush = Boolean.TRUE.equals(request.read());
    Writer writer = isError ? namespace.stderr : namespace.stdout;
    if (writer != null) {
      writer.write(text);
      if (flush) {
        writer.flush();
      }
    } else if (namespace.interpreter.hasOwnStreams) {
      return false;
    } else {
      PrintStream stream = isError ? System.err : System.out;
      if (isAscii(text) || !encodesOnlyAscii(stream, isError)) {
        stream.print(text);
      } else {
        stream.write(text.getBytes(StandardCharsets.UTF_8));
      }
      stream.flush();
    }
    return true;
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0x7f) {
        return false;
      }
    }
    return true;
  }

  /** Without a locale, Java prints question marks where {@code python} prints UTF-8. */
  private static boolean encodesOnlyAscii(PrintStream stream, boolean isError) {
    return charsetOf(stream, isError).equals(StandardCharsets.US_ASCII);
  }

  private static Charset charsetOf(PrintStream stream, boolean isError) {
    try {
      if (Runtime.version().feature() >= 18) {
        return (Charset) PrintStream.class.getMethod("charset").invoke(stream);
      }
      String name = System.getProperty(isError ? "sun.stderr.encoding" : "sun.stdout.encoding");
      return name == null ? Charset.defaultCharset() : Charset.forName(name);
    } catch (ReflectiveOperationException | IllegalArgumentException unknown) {
      return Charset.defaultCharset();
    }
  }
}
