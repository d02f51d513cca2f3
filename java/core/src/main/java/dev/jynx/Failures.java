package dev.jynx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Exceptions as they cross. */
final class Failures {
  private static final StackTraceElement[] NO_FRAMES = {};

  @SuppressWarnings("ArrayRecordComponent") // Links are never compared.
  private record Link(
      int kind,
      @Nullable Object value,
      String typeName,
      String text,
      StackTraceElement[] frames,
      int exitCode) {}

  private Failures() {}

  /** Reads a Python exception and its causes. Returns a {@link RuntimeException} or an error. */
  static Throwable read(Decoder decoder) {
    List<Link> chain = new ArrayList<>(2);
    for (int kind; (kind = decoder.getByte()) != FailureKind.END; ) {
      chain.add(
          new Link(
              kind,
              decoder.read(),
              decoder.getText(),
              decoder.getText(),
              readFrames(decoder),
              kind == FailureKind.EXIT ? decoder.getInt() : 0));
    }
    Throwable cause = null;
    for (int i = chain.size() - 1; i > 0; i--) {
      Link link = chain.get(i);
      cause =
          link.value() instanceof Throwable java
              ? java
              : withFrames(raised(link, decoder.namespace, cause), link.frames(), NO_FRAMES);
    }
    return outermost(chain.get(0), decoder.namespace, cause);
  }

  private static Throwable outermost(Link link, Namespace namespace, @Nullable Throwable cause) {
    if (link.value() instanceof RuntimeException || link.value() instanceof Error) {
      return (Throwable) link.value();
    }
    RuntimeException failure =
        switch (link.kind()) {
          case FailureKind.CONVERSION -> new ConversionException(link.text());
          case FailureKind.CLOSED -> new IllegalStateException(link.text());
          default -> raised(link, namespace, link.value() instanceof Throwable java ? java : cause);
        };
    return withFrames(failure, link.frames(), failure.getStackTrace());
  }

  private static PyException raised(Link link, Namespace namespace, @Nullable Throwable cause) {
    PyObject value =
        link.value() instanceof PyObject peer ? peer : new PyValue(namespace, link.value());
    return link.kind() == FailureKind.EXIT
        ? new PySystemExit(value, link.typeName(), link.text(), cause, link.exitCode())
        : new PyException(value, link.typeName(), link.text(), cause);
  }

  private static StackTraceElement[] readFrames(Decoder decoder) {
    StackTraceElement[] frames = new StackTraceElement[decoder.getInt()];
    for (int i = 0; i < frames.length; i++) {
      frames[i] =
          new StackTraceElement("python", decoder.getText(), decoder.getText(), decoder.getInt());
    }
    return frames;
  }

  /** Puts Python's frames above Java's, in place of those that only read the failure. */
  private static Throwable withFrames(
      Throwable failure, StackTraceElement[] python, StackTraceElement[] java) {
    int first = 0;
    while (first < java.length && isPlumbing(java[first].getClassName())) {
      first++;
    }
    StackTraceElement[] all = Arrays.copyOf(python, python.length + java.length - first);
    System.arraycopy(java, first, all, python.length, java.length - first);
    failure.setStackTrace(all);
    return failure;
  }

  private static boolean isPlumbing(String className) {
    return className.equals(Failures.class.getName()) || className.equals(Request.class.getName());
  }

  /** What Python raises for something that Java threw: its own exception, if it began there. */
  static Object toRaise(Throwable thrown) {
    PyObject original = thrown instanceof PyException raised ? raised.openValue() : null;
    return original != null ? original : thrown;
  }
}
