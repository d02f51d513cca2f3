package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.internal.OwnCode;
import dev.jynx.internal.PythonFrames;
import dev.jynx.internal.Raise;
import dev.jynx.internal.wire.FailureKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Exceptions as they cross. */
public final class Failures {
  private static final StackTraceElement[] NO_FRAMES = {};

  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  private record Raised(
      int kind,
      @Nullable Object value,
      String typeName,
      String text,
      StackTraceElement[] frames,
      int exitCode) {}

  private Failures() {}

  /**
   * Reads a Python exception and its causes. Returns a {@link RuntimeException} or an error.
   *
   * @param caller has Java's frames. Each costs as much as a call, so it is made above this class.
   */
  static Throwable read(Decoder decoder, Throwable caller) {
    List<Raised> chain = new ArrayList<>(2);
    for (int kind; (kind = decoder.getByte()) != FailureKind.END; ) {
      chain.add(
          new Raised(
              kind,
              decoder.read(),
              decoder.getText(),
              decoder.getText(),
              readFrames(decoder),
              kind == FailureKind.EXIT ? decoder.getInt() : 0));
    }
    if (chain.get(0).value() instanceof Throwable java) {
      insertFrames(java, chain.get(0).frames());
    }
    Throwable cause = null;
    for (int i = chain.size() - 1; i > 0; i--) {
      Raised raised = chain.get(i);
      if (!(raised.value() instanceof Throwable java)) {
        cause = withFrames(exception(raised, decoder.namespace, cause), raised.frames(), NO_FRAMES);
      } else if (!isCauseOf(chain.get(i - 1), java)) {
        cause = suppressing(java, cause);
      }
    }
    if (chain.get(0).value() instanceof Throwable java) {
      suppressing(java, cause);
    }
    return outermost(chain.get(0), decoder.namespace, cause, caller);
  }

  private static boolean isCauseOf(Raised outer, Throwable inner) {
    return outer.value() instanceof Throwable java && causes(java).contains(inner);
  }

  /** A Java exception's cause is settled, so what Python chained to it becomes a suppressed one. */
  private static Throwable suppressing(Throwable java, @Nullable Throwable earlier) {
    if (earlier == null || causes(earlier).contains(java)) {
      return java;
    }
    List<Throwable> known = new ArrayList<>(causes(java));
    known.addAll(List.of(java.getSuppressed()));
    // Each crossing makes a new PyException for one and the same Python exception.
    for (Throwable other : known) {
      if (other == earlier || (other instanceof PyException && isAlike(other, earlier))) {
        return java;
      }
    }
    java.addSuppressed(earlier);
    return java;
  }

  private static boolean isAlike(Throwable first, Throwable second) {
    return first.toString().equals(second.toString());
  }

  /** The exception and its causes, which may form a ring. */
  private static Set<Throwable> causes(Throwable thrown) {
    Set<Throwable> all = Collections.newSetFromMap(new IdentityHashMap<>());
    Throwable next = thrown;
    while (next != null && all.add(next)) {
      next = next.getCause();
    }
    return all;
  }

  private static Throwable outermost(
      Raised raised, Namespace namespace, @Nullable Throwable cause, Throwable caller) {
    if (raised.value() instanceof RuntimeException || raised.value() instanceof Error) {
      return (Throwable) raised.value();
    }
    RuntimeException failure =
        switch (raised.kind()) {
          case FailureKind.CONVERSION -> new ConversionException(raised.text(), cause);
          case FailureKind.CLOSED -> new IllegalStateException(raised.text(), cause);
          default ->
              exception(raised, namespace, raised.value() instanceof Throwable java ? java : cause);
        };
    return withFrames(failure, raised.frames(), caller.getStackTrace());
  }

  private static PyException exception(
      Raised raised, Namespace namespace, @Nullable Throwable cause) {
    PyObject value =
        raised.value() instanceof PyObject peer ? peer : API.value(namespace, raised.value());
    return raised.kind() == FailureKind.EXIT
        ? API.systemExit(value, raised.typeName(), raised.text(), cause, raised.exitCode())
        : API.exception(value, raised.typeName(), raised.text(), cause);
  }

  private static StackTraceElement[] readFrames(Decoder decoder) {
    StackTraceElement[] frames = new StackTraceElement[decoder.getInt()];
    for (int i = 0; i < frames.length; i++) {
      frames[i] = PythonFrames.of(decoder.getText(), decoder.getText(), decoder.getInt());
    }
    return frames;
  }

  /** Puts Python's frames above Java's, in place of those that only read the failure. */
  private static Throwable withFrames(
      Throwable failure, StackTraceElement[] python, StackTraceElement[] java) {
    int first = 0;
    while (first < java.length && java[first].getClassName().equals(Request.class.getName())) {
      first++;
    }
    StackTraceElement[] all = Arrays.copyOf(python, python.length + java.length - first);
    System.arraycopy(java, first, all, python.length, java.length - first);
    failure.setStackTrace(all);
    return failure;
  }

  /** Puts the Python frames that a Java exception has passed in place of the call into Python. */
  private static void insertFrames(Throwable java, StackTraceElement[] python) {
    List<StackTraceElement> all = new ArrayList<>(List.of(java.getStackTrace()));
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).getMethodName().equals("cross") && OwnCode.includes(all.get(i))) {
        // Its traceback still ends with the frames of earlier crossings, if Python kept it.
        List<StackTraceElement> added = new ArrayList<>(List.of(python));
        List<StackTraceElement> earlier = new ArrayList<>(all.subList(0, i));
        earlier.removeIf(frame -> !PythonFrames.includes(frame));
        if (added.size() > earlier.size() && added.subList(0, earlier.size()).equals(earlier)) {
          added.subList(0, earlier.size()).clear();
        }
        all.remove(i);
        all.addAll(i, added);
        if (i > 0 && all.get(i - 1).isNativeMethod()) {
          all.remove(i - 1);
        }
        java.setStackTrace(all.toArray(NO_FRAMES));
        return;
      }
    }
  }

  /**
   * What Python raises for something that Java threw: its own exception, if it began there. A tuple
   * holds the module, the name and the argument of an exception to make.
   */
  public static Object toRaise(Interpreter interpreter, Throwable thrown) {
    if (thrown instanceof Raise raise) {
      return Py.tuple("builtins", raise.pythonType, raise.getMessage());
    } else if (thrown instanceof ConversionException refused) {
      String builtin = API.pythonTypeOf(refused);
      return builtin != null
          ? Py.tuple("builtins", builtin, refused.getMessage())
          : Py.tuple("jynx._native", "ConversionError", refused.getMessage());
    }
    return inPython(interpreter, thrown);
  }

  private static Object inPython(Interpreter interpreter, Throwable thrown) {
    PyObject original = thrown instanceof PyException raised ? API.openValue(raised) : null;
    boolean isOwn =
        original != null
            && (API.isValue(original) || Namespace.of(original).interpreter == interpreter);
    return original != null && isOwn ? original : Py.wrap(thrown);
  }

  public static @Nullable Object cause(Interpreter interpreter, Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause == null ? null : inPython(interpreter, cause);
  }

  /** The exception's own frames, without those of the bridge. Python prints the causes itself. */
  public static String stackTrace(Throwable thrown) {
    StringBuilder text = new StringBuilder("Java's stack (most recent call first):");
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (!OwnCode.includes(frame)) {
        text.append("\n  at ").append(frame);
      }
    }
    return text.toString();
  }

  /** Throws anything from a method that cannot declare it. The caller's caller has. */
  @SuppressWarnings("unchecked") // The cast is erased, which is the point.
  public static <T extends Throwable> RuntimeException unchecked(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
