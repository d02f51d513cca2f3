package dev.jynx;

import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One operation in Python: its operands, its reply, and the write-back of what it changed.
 *
 * <p>Add the operands, then call one method that runs it, then close it.
 */
final class Request extends Encoder implements AutoCloseable {
  /** Set in a reply's status when Python's changes to mirrors follow the result. */
  private static final int CHANGES_FOLLOW = 0x80;

  private final Namespace namespace;
  private final boolean isSynchronised;
  private final int start;
  private final int outerNamespace;
  private int operands;
  private int keywords;
  private int status;
  private @Nullable Decoder reply;

  private Request(Namespace namespace, boolean isSynchronised) {
    super(Frames.current());
    this.namespace = namespace;
    this.isSynchronised = isSynchronised;
    start = frame.top;
    outerNamespace = frame.namespace;
    frame.namespace = namespace.number;
    frame.depth++;
  }

  /** An operation that the namespace's linked globals are synchronised around. */
  static Request in(Namespace namespace) {
    Links links = namespace.links;
    if (links != null) {
      links.synchronise();
    }
    return new Request(namespace, true);
  }

  /** An operation that is a step of another, or of Jynx's own housekeeping. */
  static Request unsynchronised(Namespace namespace) {
    return new Request(namespace, false);
  }

  static void release(Namespace namespace, long[] handles, int count) {
    try (Request request = unsynchronised(namespace)) {
      for (; request.operands < count; request.operands++) {
        request.putLong(handles[request.operands]);
      }
      if (count > 0 || Natives.hasOrphans()) {
        Signs.HANDLE_RELEASED.raise();
      }
      request.send(Op.RELEASE, Want.VALUE);
    }
  }

  Request add(@Nullable Object operand) {
    write(operand);
    operands++;
    return this;
  }

  /** The same, without looking up a codec. */
  Request add(PyObject operand) {
    operand.writeTo(this);
    operands++;
    return this;
  }

  Request addName(String name) {
    int number = Names.numberOf(name);
    if (number < 0) {
      return add(name);
    }
    putTagged(TmeIndex.TME_INDEX_STR, Form.NAME, number);
    operands++;
    return this;
  }

  /** Adds a call's arguments, as the last operands. */
  Request addArguments(@Nullable Object @Nullable [] arguments) {
    // javac passes a lone null, or a lone String[], as the array of arguments itself.
    if (arguments == null || arguments.getClass() != Object[].class) {
      return add(arguments);
    }
    int positional = 0;
    while (positional < arguments.length && !(arguments[positional] instanceof Marker.Keyword)) {
      add(arguments[positional++]);
    }
    if (positional < arguments.length) {
      addKeywords(arguments, positional);
    }
    return this;
  }

  /** Adds their values, and then their names. */
  private void addKeywords(@Nullable Object[] arguments, int first) {
    for (; first + keywords < arguments.length; keywords++) {
      if (!(arguments[first + keywords] instanceof Marker.Keyword keyword)) {
        throw new IllegalArgumentException("A positional argument follows a Py.kw argument.");
      }
      add(keyword.value);
    }
    for (int i = first; i < arguments.length; i++) {
      String name = Marker.Keyword.nameOf(arguments[i]);
      for (int earlier = first; earlier < i; earlier++) {
        if (name.equals(Marker.Keyword.nameOf(arguments[earlier]))) {
          throw new IllegalArgumentException("The keyword argument " + name + " is repeated.");
        }
      }
      addName(name);
    }
  }

  /** Runs the operation, and returns its result. */
  PyObject object(int op) {
    PyObject result = send(op, Want.OBJECT).readObject();
    finish();
    return result;
  }

  /** Runs the operation, and returns its result as a Java value, or {@code absent}. */
  @Nullable Object value(int op, int want, @Nullable Object absent) {
    Decoder decoder = send(op, want);
    Object result = isAbsent() ? absent : decoder.read();
    finish();
    return result;
  }

  /** Runs an operation whose result is a plain number. */
  long number(int op) {
    long result = send(op, Want.VALUE).getLong();
    finish();
    return result;
  }

  /** Runs the operation, or throws what it raised. Read its result, then call {@link #finish}. */
  Decoder send(int op, int want) {
    writeMirrors();
    int end = seal();
    long outcome = Natives.cross(frame, op | want << 8, operands, keywords, start, end);
    delivered();
    if ((int) outcome == Natives.UNANSWERED) {
      Natives.throwUnanswered((int) (outcome >> 32));
    }
    frame.follow((int) (outcome >> 32));
    frame.top = (int) outcome;
    Decoder decoder = new Decoder(frame, namespace, end, frame.top);
    reply = decoder;
    status = decoder.getByte();
    if ((status & ~CHANGES_FOLLOW) == Status.FAILURE) {
      throw fail(Failures.read(decoder, new Throwable()));
    }
    return decoder;
  }

  boolean isAbsent() {
    return (status & ~CHANGES_FOLLOW) == Status.ABSENT;
  }

  private RuntimeException fail(Throwable failure) {
    try {
      finish();
    } catch (RuntimeException alsoFailed) {
      failure.addSuppressed(alsoFailed);
    }
    if (failure instanceof Error error) {
      throw error;
    }
    return (RuntimeException) failure;
  }

  /** Writes Python's changes back into the collections that the request mirrored. */
  void finish() {
    if ((status & CHANGES_FOLLOW) != 0) {
      WriteBack.apply(Objects.requireNonNull(reply), Objects.requireNonNull(mirrors()));
    }
  }

  @Override
  public void close() {
    try {
      discard();
      if (reply != null) {
        reply.close();
      }
    } finally {
      frame.namespace = outerNamespace;
      frame.endOperation(start);
      Reference.reachabilityFence(this);
    }
    // Read afresh, since a global may have been linked during the operation.
    Links links = isSynchronised ? namespace.links : null;
    if (links != null) {
      links.synchronise();
    }
  }
}
