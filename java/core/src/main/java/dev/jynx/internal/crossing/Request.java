package dev.jynx.internal.crossing;

import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.internal.watch.Counts;
import dev.jynx.internal.watch.Flight;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Frame;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Protocol;
import dev.jynx.internal.wire.Scope;
import dev.jynx.internal.wire.Status;
import dev.jynx.internal.wire.Want;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One operation in Python: its operands, its reply, and the write-back of what it changed.
 *
 * <p>Add the operands, then call one method that runs it, then close it.
 */
public final class Request extends Encoder implements AutoCloseable {

  private final Namespace namespace;

  /** Which links the core looks at as the operation ends. */
  private final int scope;

  private final int start;
  private final int outerNamespace;
  private WriteBack.@Nullable Occasion collects;

  /** The last name among the first two operands, which for some operations is a function's. */
  private @Nullable String leadingName;

  private int operands;
  private int keywords;
  private int status;
  private @Nullable Decoder reply;

  private Request(Namespace namespace, Frame frame, int scope) {
    super(namespace.interpreter, frame);
    this.namespace = namespace;
    this.scope = scope;
    start = frame.top;
    outerNamespace = frame.namespace;
    frame.namespace = namespace.number;
    frame.depth++;
    frame.isLastUsed = true;
  }

  /** An operation that starts with Java's changes to linked globals, and ends with Python's. */
  public static Request in(Namespace namespace) {
    LinkedGlobals globals = namespace.globals;
    if (globals != null) {
      refresh(namespace, globals);
    }
    Request request = withoutRefresh(namespace);
    request.frame.calls++;
    return request;
  }

  /** Gives Java's changes to the namespace's linked globals to Python. */
  static void refresh(Namespace namespace, LinkedGlobals globals) {
    // It is never sent, and holds a virtual thread's frame.
    try (Request outer = unsynchronised(namespace)) {
      if (!outer.frame.isSynchronising) {
        globals.refresh(outer.frame);
      }
    }
  }

  /** An operation that only ends with Python's changes to links. */
  static Request withoutRefresh(Namespace namespace) {
    Frame frame = namespace.interpreter.frames.current();
    if (frame.isNameless) {
      frame.isNameless = false;
      nameThread(namespace);
    }
    return new Request(namespace, frame, frame.isSynchronising ? Scope.NONE : namespace.number);
  }

  private static void nameThread(Namespace namespace) {
    try (Request request = unsynchronised(namespace)) {
      request.addName("jynx._native").addName("name_thread").add(Thread.currentThread().getName());
      request.send(Op.CALL_IN_MODULE, Want.VALUE);
    }
  }

  /** An operation that ends with all changes to links, also those that other threads made. */
  static Request collecting(Namespace namespace, WriteBack.Occasion occasion) {
    Request request =
        new Request(namespace, namespace.interpreter.frames.current(), namespace.number);
    request.collects = occasion;
    return request;
  }

  /** An operation that is a step of another, or of Jynx's own housekeeping. */
  public static Request unsynchronised(Namespace namespace) {
    return new Request(namespace, namespace.interpreter.frames.current(), Scope.NONE);
  }

  static void release(Namespace namespace, long[] handles, int count) {
    if (namespace.interpreter.hasEnded()) {
      return;
    }
    try (Request request = unsynchronised(namespace)) {
      for (; request.operands < count; request.operands++) {
        request.putLong(handles[request.operands]);
      }
      if (count > 0 || request.frame.transport.hasOrphans()) {
        namespace.interpreter.signals.handleReleased.raise();
      }
      request.send(Op.RELEASE, Want.VALUE);
    } catch (RuntimeException e) {
      // A worker's end has released everything.
      if (!namespace.interpreter.hasEnded()) {
        throw e;
      }
    }
  }

  public Request add(@Nullable Object operand) {
    write(operand);
    operands++;
    return this;
  }

  /** The same, without looking up a codec. */
  public Request add(PyObject operand) {
    writeObject(operand);
    operands++;
    return this;
  }

  public Request addName(String name) {
    if (operands < 2) {
      leadingName = name;
    }
    int number = interpreter.names.numberOf(name);
    if (number < 0) {
      return add(name);
    }
    putTagged(TmeIndex.TME_INDEX_STR, Form.NAME, number);
    operands++;
    return this;
  }

  /** Adds a call's arguments, as the last operands. */
  public Request addArguments(@Nullable Object @Nullable [] arguments) {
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
  public PyObject object(int op) {
    return send(op, Want.OBJECT).readObject();
  }

  /** Runs the operation, and returns its result as a Java value, or {@code absent}. */
  public @Nullable Object value(int op, int want, @Nullable Object absent) {
    Decoder decoder = send(op, want);
    return isAbsent() ? absent : decoder.read();
  }

  /** Runs an operation whose result is a plain number. */
  public long number(int op) {
    return send(op, Want.VALUE).getLong();
  }

  /** Runs the operation, or throws what it raised. Read its result before closing. */
  public Decoder send(int op, int want) {
    writeMirrors();
    int end = seal();
    long code =
        (long) scope << 32
            | (frame.depth & Protocol.DEPTH_MASK) << Protocol.DEPTH_SHIFT
            | want << Protocol.WANT_SHIFT
            | op;
    Flight.Span span = Flight.beginCall();
    long outcome =
        mirrors() == null && collects == null
            ? frame.transport.cross(frame, code, operands, keywords, start, end)
            : crossWithMirrors(code, end);
    delivered();
    if ((int) outcome == Protocol.UNANSWERED) {
      Natives.throwUnanswered((int) (outcome >> 32));
    }
    frame.follow((int) (outcome >> 32));
    frame.top = (int) outcome;
    Decoder decoder = new Decoder(frame, namespace, end, frame.top);
    reply = decoder;
    status = decoder.getByte();
    if (span != null && scope != Scope.NONE && span.finish()) {
      SlowCalls.record(span, interpreter, op, firstPeer(), leadingName);
    }
    if ((status & ~Protocol.CHANGES_FOLLOW) == Status.FAILURE) {
      if (scope != Scope.NONE) {
        Counts.FAILURES.incrementAndGet();
      }
      throw fail(frame.interrupts.explain(Failures.read(decoder, new Throwable()), frame.depth));
    }
    return decoder;
  }

  /** Lets Python's calls into Java find the mirrors. */
  private long crossWithMirrors(long code, int end) {
    Mirrors outer = (Mirrors) frame.mirrorsInUse;
    Mirrors own = mirrors();
    if (own != null && own.depth == 0) {
      own.depth = frame.depth & Protocol.DEPTH_MASK;
      own.outer = outer;
      frame.mirrorsInUse = own;
    }
    try {
      return frame.transport.cross(
          frame,
          collects == null ? code : code | Protocol.TAKES_ALL,
          operands,
          keywords,
          start,
          end);
    } finally {
      frame.mirrorsInUse = outer;
    }
  }

  public boolean isAbsent() {
    return (status & ~Protocol.CHANGES_FOLLOW) == Status.ABSENT;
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

  /** Writes Python's changes back. Closing does so too, if the result has been read by then. */
  public void finish() {
    if ((status & Protocol.CHANGES_FOLLOW) != 0) {
      writeBack(Objects.requireNonNull(reply));
    }
  }

  private void writeBack(Decoder changes) {
    status &= ~Protocol.CHANGES_FOLLOW;
    if (changes.isAtLastSection()) {
      WriteBack.apply(
          changes,
          frame,
          Objects.requireNonNullElseGet(mirrors(), Mirrors::new),
          Objects.requireNonNullElse(collects, WriteBack.Occasion.END));
    }
  }

  @Override
  public void close() {
    try {
      finish();
    } finally {
      end();
    }
  }

  private void end() {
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
  }
}
