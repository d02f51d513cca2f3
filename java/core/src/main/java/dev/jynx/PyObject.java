package dev.jynx;

import dev.jynx.internal.convert.Futures;
import dev.jynx.internal.convert.Target;
import dev.jynx.internal.convert.WithStatement;
import dev.jynx.internal.crossing.Api;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.refs.CycleGraph;
import dev.jynx.internal.refs.Handle;
import dev.jynx.internal.views.BatchReader;
import dev.jynx.internal.views.SharedMemory;
import dev.jynx.internal.wire.Entries;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import dev.jynx.internal.worker.Workers;
import java.lang.ref.Reference;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Python object. Any thread may use it.
 *
 * <p>{@link #close} is optional: an object that Java drops is released after the next garbage
 * collection. An operation that Python fails throws {@link PyException}.
 */
public class PyObject implements AutoCloseable {
  static {
    Api.Handover.give(new ApiAccess());
  }

  /** Null for a {@link PySingleton}, which every Python shares. */
  private final @Nullable Namespace namespace;

  /** Null for a value that carries its content. */
  private final @Nullable Handle handle;

  /** Whether Python may have a Java value to give for it. */
  private final boolean hasContent;

  /** Whether it is Python's stub for a Java object, which {@link #toJava} gives. */
  final boolean isStub;

  private volatile boolean closed;

  /** The Java objects that Python holds only for this one's sake. See {@link CycleGraph}. */
  CycleGraph.@Nullable Node reaches;

  PyObject(Peer peer) {
    namespace = peer.namespace();
    hasContent = Entries.hasContent(peer.index());
    isStub = peer.index() == TmeIndex.TME_INDEX_JAVA_OBJECT;
    handle = namespace.interpreter.handles.add(this, peer.handle());
  }

  /** For a mirrored value, which overrides {@link #writeContent}. */
  PyObject(@Nullable Namespace namespace) {
    this.namespace = namespace;
    hasContent = false;
    isStub = false;
    handle = null;
  }

  /** Where its operations run. */
  final Namespace namespace() {
    return namespace != null ? namespace : Workers.home();
  }

  /** Calls this object. {@link Py#kw} makes a keyword argument. */
  public PyObject call(@Nullable Object @Nullable ... arguments) {
    try (Request request = Request.in(namespace())) {
      return request.add(this).addArguments(arguments).object(Op.CALL);
    }
  }

  /** Calls this object with each input in turn, all in one crossing, and returns the results. */
  public List<PyObject> callEach(Iterable<?> inputs) {
    return callEach(inputs, PyObject.class);
  }

  /** As {@link #callEach(Iterable)}, and converts each result as {@link #as(Class)} does. */
  @SuppressWarnings("unchecked") // A primitive's class stands for its box.
  public <T> List<T> callEach(Iterable<?> inputs, Class<T> type) {
    return (List<T>) Target.of(type).plan().callEach(this, inputs);
  }

  /** As {@link #callEach(Iterable)}, and converts each result as {@link #as(TypeRef)} does. */
  @SuppressWarnings("unchecked") // The reference's type is T.
  public <T> List<T> callEach(Iterable<?> inputs, TypeRef<T> type) {
    return (List<T>) Target.of(type.type()).plan().callEach(this, inputs);
  }

  /** Calls a method of this object, or a function of this module. */
  // Kotlin takes this for the call operator, and would prefer it to that of jynx-kotlin.
  @kotlin.internal.LowPriorityInOverloadResolution
  public PyObject invoke(String name, @Nullable Object @Nullable ... arguments) {
    try (Request request = Request.in(namespace())) {
      return request.addName(name).add(this).addArguments(arguments).object(Op.INVOKE);
    }
  }

  /** Returns {@code self.name}. */
  public PyObject getAttr(String name) {
    try (Request request = Request.in(namespace())) {
      return request.add(this).addName(name).object(Op.GET_ATTR);
    }
  }

  /** Returns whether {@code self.name} exists. */
  public boolean hasAttr(String name) {
    return namespace().test("builtins", "hasattr", this, name);
  }

  /** Runs {@code self.name = value}. */
  public void setAttr(String name, @Nullable Object value) {
    namespace().callForValue("builtins", "setattr", this, name, value);
  }

  /** Runs {@code del self.name}. */
  public void delAttr(String name) {
    namespace().callForValue("builtins", "delattr", this, name);
  }

  /** Returns {@code self[key]}. */
  public PyObject getItem(@Nullable Object key) {
    try (Request request = Request.in(namespace())) {
      return request.add(this).add(key).object(Op.GET_ITEM);
    }
  }

  /** Runs {@code self[key] = value}. */
  public void setItem(@Nullable Object key, @Nullable Object value) {
    namespace().callForValue("_operator", "setitem", this, key, value);
  }

  /** Runs {@code del self[key]}. */
  public void delItem(@Nullable Object key) {
    namespace().callForValue("_operator", "delitem", this, key);
  }

  /** Returns {@code len(self)}. */
  public long len() {
    try (Request request = Request.in(namespace())) {
      return request.add(this).number(Op.LENGTH);
    }
  }

  /** Returns what a {@code for} loop would see. Nothing is read ahead. */
  public Iterable<PyObject> iterate() {
    return () -> new BatchReader.OneByOne(this);
  }

  /** Returns {@code type(self)}. */
  public PyType type() {
    return (PyType) namespace().call("builtins", "type", this);
  }

  /** Returns {@code isinstance(self, classes)}, for a class or a tuple of them. */
  public boolean isInstance(PyObject classes) {
    return namespace().test("builtins", "isinstance", this, classes);
  }

  /** Returns {@code self is other}. Two values that carry the same content count as one object. */
  public boolean is(PyObject other) {
    if (handle != null || other.handle != null) {
      return namespace().test("_operator", "is_", this, other);
    }
    return namespace().test("jynx._objects", "same_content", this, other);
  }

  /** Returns {@code self is None}. */
  public boolean isNone() {
    requireOpen();
    return false;
  }

  /** Returns {@code repr(self)}. */
  public String repr() {
    return namespace().call("builtins", "repr", this).asString();
  }

  /**
   * Returns the Java value of a mirrored type, such as a {@code Long} for an {@code int}, and
   * otherwise this object.
   */
  public @Nullable Object toJava() {
    return fetch(Want.VALUE);
  }

  /** As {@link #toJava}, and an instance of a subclass gives its content too. */
  @Nullable Object content() {
    return fetch(Want.CONTENT);
  }

  /** Converts an object that has no Java value, or gives {@link TypeCodec#NO_MATCH}. */
  Object convertTo(Type target) {
    return TypeCodec.NO_MATCH;
  }

  private @Nullable Object fetch(int want) {
    requireOpen();
    if (!hasContent) {
      return this;
    }
    try (Request request = Request.in(namespace())) {
      return request.add(this).value(Op.CONVERT, want, this);
    }
  }

  /**
   * Converts to a Java class, or implements an interface with this object's methods. {@code None}
   * gives null, unless the class is primitive or optional. Integers, decimals and text convert
   * exactly. A Python {@code float} becomes the nearest {@code float}, or the {@code BigDecimal} of
   * its {@code repr}.
   *
   * @throws ConversionException if the value does not fit, or a method is missing
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // A primitive's class stands for its box.
  public <T> T as(Class<T> type) {
    return (T) Target.of(type).convert(this);
  }

  /**
   * Converts to a generic type, such as {@code List<Integer>}, by copying.
   *
   * @throws ConversionException if the value does not fit
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // The reference's type is T.
  public <T> T as(TypeRef<T> type) {
    return (T) Target.of(type.type()).convert(this);
  }

  /**
   * Awaits this coroutine, or other awaitable, on Jynx's asyncio loop. Cancelling the future
   * cancels it. The future's dependents never run on the loop's thread.
   */
  @SuppressWarnings("unchecked") // The result is converted to that class.
  public CompletableFuture<PyObject> toFuture() {
    return (CompletableFuture<PyObject>) (CompletableFuture<?>) Futures.start(this, PyObject.class);
  }

  /** Returns this number as a {@code long}, or throws if that would change it. */
  public long asLong() {
    return as(long.class);
  }

  /** Returns this number as a {@code double}, or throws if that would change it. */
  public double asDouble() {
    return as(double.class);
  }

  /** Returns this {@code bool}. For the truth of any object, see {@link #isTrue}. */
  public boolean asBoolean() {
    return as(boolean.class);
  }

  /** Returns this {@code str}. For the text of any object, see {@link #toString}. */
  public String asString() {
    String text = as(String.class);
    if (text == null) {
      throw ConversionErrors.mismatch(null, String.class);
    }
    return text;
  }

  /**
   * Shares this object's memory with Java. It must have the buffer protocol, as an ndarray does.
   */
  public PyBuffer buffer() {
    return new PyBuffer(SharedMemory.of(this));
  }

  /** Returns {@code bool(self)}. */
  public boolean isTrue() {
    return namespace().test("_operator", "truth", this);
  }

  /** Returns {@code self + other}. */
  public PyObject plus(@Nullable Object other) {
    return namespace().call("_operator", "add", this, other);
  }

  /** Returns {@code self - other}. */
  public PyObject minus(@Nullable Object other) {
    return namespace().call("_operator", "sub", this, other);
  }

  /** Returns {@code self * other}. */
  public PyObject times(@Nullable Object other) {
    return namespace().call("_operator", "mul", this, other);
  }

  /** Returns {@code self / other}. */
  public PyObject div(@Nullable Object other) {
    return namespace().call("_operator", "truediv", this, other);
  }

  /** Returns {@code self // other}. */
  public PyObject floorDiv(@Nullable Object other) {
    return namespace().call("_operator", "floordiv", this, other);
  }

  /** Returns {@code self % other}. */
  public PyObject mod(@Nullable Object other) {
    return namespace().call("_operator", "mod", this, other);
  }

  /** Returns {@code self ** other}. */
  public PyObject pow(@Nullable Object other) {
    return namespace().call("_operator", "pow", this, other);
  }

  /** Returns {@code self @ other}. */
  public PyObject matmul(@Nullable Object other) {
    return namespace().call("_operator", "matmul", this, other);
  }

  /** Returns {@code self & other}. */
  public PyObject and(@Nullable Object other) {
    return namespace().call("_operator", "and_", this, other);
  }

  /** Returns {@code self | other}. */
  public PyObject or(@Nullable Object other) {
    return namespace().call("_operator", "or_", this, other);
  }

  /** Returns {@code self ^ other}. */
  public PyObject xor(@Nullable Object other) {
    return namespace().call("_operator", "xor", this, other);
  }

  /** Returns {@code self << other}. */
  public PyObject shiftLeft(@Nullable Object other) {
    return namespace().call("_operator", "lshift", this, other);
  }

  /** Returns {@code self >> other}. */
  public PyObject shiftRight(@Nullable Object other) {
    return namespace().call("_operator", "rshift", this, other);
  }

  /** Returns {@code self == other}, which need not be a {@code bool}. */
  public PyObject eq(@Nullable Object other) {
    return namespace().call("_operator", "eq", this, other);
  }

  /** Returns {@code self != other}. */
  public PyObject ne(@Nullable Object other) {
    return namespace().call("_operator", "ne", this, other);
  }

  /** Returns {@code self < other}. */
  public PyObject lt(@Nullable Object other) {
    return namespace().call("_operator", "lt", this, other);
  }

  /** Returns {@code self <= other}. */
  public PyObject le(@Nullable Object other) {
    return namespace().call("_operator", "le", this, other);
  }

  /** Returns {@code self > other}. */
  public PyObject gt(@Nullable Object other) {
    return namespace().call("_operator", "gt", this, other);
  }

  /** Returns {@code self >= other}. */
  public PyObject ge(@Nullable Object other) {
    return namespace().call("_operator", "ge", this, other);
  }

  /** Returns {@code -self}. */
  public PyObject negate() {
    return namespace().call("_operator", "neg", this);
  }

  /** Returns {@code ~self}. */
  public PyObject invert() {
    return namespace().call("_operator", "invert", this);
  }

  /** Returns {@code abs(self)}. */
  public PyObject abs() {
    return namespace().call("_operator", "abs", this);
  }

  /** Returns {@code item in self}. */
  public boolean has(@Nullable Object item) {
    return namespace().test("_operator", "contains", this, item);
  }

  /**
   * Runs {@code with self as target: body(target)}. What the body throws goes to {@code __exit__},
   * and is then thrown on unless that suppresses it.
   */
  public void with(Consumer<PyObject> body) {
    WithStatement.run(
        this,
        target -> {
          body.accept(target);
          return target;
        });
  }

  /** As {@link #with}, and returns the body's result, or null after a suppressed exception. */
  public <T> @Nullable T withResult(Function<PyObject, ? extends @Nullable T> body) {
    return WithStatement.run(this, body);
  }

  /** Returns whether Python finds the two equal. An {@code ==} that gives no bool counts as no. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof PyObject object
            && !isCollectionView(object)
            && !closed
            && !object.closed
            && isEqualInPython(object));
  }

  /** A value that carries its content goes to the other's process. */
  private boolean isEqualInPython(PyObject other) {
    Namespace home = handle == null && other.handle != null ? other.namespace() : namespace();
    return (other.handle == null || other.namespace().interpreter == home.interpreter)
        && home.test("jynx._objects", "equal", this, other);
  }

  /** Those follow the contracts of {@code List}, {@code Map} and {@code Set} instead. */
  private static boolean isCollectionView(PyObject object) {
    return object instanceof Collection || object instanceof Map;
  }

  /** Returns Python's hash, or a constant for an object that has none. */
  @Override
  public int hashCode() {
    return Long.hashCode(namespace().call("jynx._objects", "hash_or_zero", this).asLong());
  }

  /** Returns {@code str(self)}. */
  @Override
  public String toString() {
    if (closed || namespace().interpreter.hasEnded()) {
      return closed ? "<closed PyObject>" : "<PyObject of a worker that has ended>";
    }
    return namespace().call("jynx._objects", "text", this).asString();
  }

  /**
   * Releases the object now. A call that is using it completes, and later ones throw. This calls
   * neither Python's {@code close} nor {@code __exit__}: see {@link #with}.
   */
  @Override
  public void close() {
    markClosed();
    if (handle != null && !handle.refersTo(null)) {
      try {
        namespace().release(new Handle[] {handle});
      } finally {
        Reference.reachabilityFence(this); // Its finalisers may use the Java objects that it holds.
      }
    }
  }

  final void markClosed() {
    closed = true;
  }

  final boolean isClosed() {
    return closed;
  }

  final void requireOpen() {
    if (closed) {
      throw new IllegalStateException("This PyObject is closed.");
    }
  }

  final void writeTo(Encoder out) {
    requireOpen();
    if (handle == null) {
      writeContent(out);
    } else if (namespace().interpreter == out.interpreter) {
      out.writeHandle(this, handle.id);
    } else {
      throw ConversionErrors.inAnotherProcess(namespace().interpreter, out.interpreter);
    }
  }

  /** Writes a value that has no handle. */
  void writeContent(Encoder out) {
    throw new IllegalStateException("This object has a handle.");
  }
}
