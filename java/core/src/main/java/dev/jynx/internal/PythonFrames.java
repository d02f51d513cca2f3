package dev.jynx.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Python's stack frames as Java's. A list of them has the innermost first. */
public final class PythonFrames {
  private static final String CLASS_NAME = "python";

  private PythonFrames() {}

  public static StackTraceElement of(String function, String file, int line) {
    return new StackTraceElement(CLASS_NAME, function, file, line);
  }

  public static boolean includes(StackTraceElement frame) {
    return frame.getClassName().equals(CLASS_NAME);
  }

  /** Python's frames in the exception's trace. */
  public static List<StackTraceElement> in(Throwable thrown) {
    return Stream.of(thrown.getStackTrace()).filter(PythonFrames::includes).toList();
  }

  /** Puts Python's frames at the top of the exception's trace. */
  public static void putAbove(Throwable thrown, List<StackTraceElement> python) {
    List<StackTraceElement> all = new ArrayList<>(python);
    all.addAll(List.of(thrown.getStackTrace()));
    thrown.setStackTrace(all.toArray(new StackTraceElement[0]));
  }

  /** As Python prints a traceback, without the source lines. It is empty if there are no frames. */
  public static String format(List<StackTraceElement> python) {
    StringBuilder text = new StringBuilder();
    for (StackTraceElement frame : python) {
      text.insert(
          0,
          "  File \"%s\", line %d, in %s\n"
              .formatted(frame.getFileName(), frame.getLineNumber(), frame.getMethodName()));
    }
    return python.isEmpty() ? "" : "Traceback (most recent call last):\n" + text;
  }
}
