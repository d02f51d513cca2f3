package dev.jynx;

import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;

/** Where Python's {@code sys.stdout} and {@code sys.stderr} go. */
final class Output {
  private Output() {}

  /** Reads whether the text is for stderr, the text, and whether to flush. */
  static void write(Namespace namespace, Decoder request) throws IOException {
    boolean isError = Boolean.TRUE.equals(request.read());
    String text = String.valueOf(request.read());
    boolean flush = Boolean.TRUE.equals(request.read());
    Writer writer = isError ? namespace.stderr : namespace.stdout;
    if (writer != null) {
      writer.write(text);
      if (flush) {
        writer.flush();
      }
    } else {
      PrintStream stream = isError ? System.err : System.out;
      stream.print(text);
      stream.flush();
    }
  }
}
