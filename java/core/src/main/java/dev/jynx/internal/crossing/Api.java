package dev.jynx.internal.crossing;

import dev.jynx.ConversionException;
import dev.jynx.PluginPeer;
import dev.jynx.PyException;
import dev.jynx.PyList;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.TypeMap;
import dev.jynx.internal.refs.CycleGraph;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one way to what the API's classes keep private, and to the registry's table, which names
 * classes of every layer.
 *
 * <p>{@link #API} is a constant, so the JIT compiler inlines these calls. No method may be a
 * default one: initialising {@link PyObject} would then wait for that constant, which waits for it.
 */
public interface Api extends CycleGraph.Peers {
  Api API = Handover.take();

  /** The API's package gives its implementation as {@link PyObject} is initialised. */
  final class Handover {
    private static volatile @Nullable Api given;

    private Handover() {}

    public static void give(Api implementation) {
      given = implementation;
    }

    private static Api take() {
      try {
        MethodHandles.lookup().ensureInitialized(PyObject.class);
      } catch (IllegalAccessException isPublic) {
        throw new AssertionError(isPublic);
      }
      return Objects.requireNonNull(given);
    }
  }

  Namespace namespaceOf(PyObject object);

  /** Writes the object's handle, or the content that it carries. */
  void write(PyObject object, Encoder out);

  void requireOpen(PyObject object);

  /** As {@link PyObject#toJava}, and an instance of a subclass gives its content too. */
  @Nullable Object contentOf(PyObject object);

  /** Converts an object that has no Java value, or gives {@link TypeCodec#NO_MATCH}. */
  Object convert(PyObject object, Type target);

  /** Whether it is Python's stub for a Java object. */
  boolean isStub(PyObject object);

  /** Whether it carries a Java value, as what {@link #value} makes does. */
  boolean isValue(PyObject object);

  boolean hasHandle(PyTuple tuple);

  /** The items that cross with it, which are none if it has a handle. */
  @Nullable Object[] carriedItems(PyTuple tuple);

  /** The first of these is the list's length. */
  MirroredFields fieldsOf(PyList list);

  PyObject value(Namespace namespace, @Nullable Object value);

  /** For a value that came from no namespace. */
  PyObject value(@Nullable Object value);

  PyObject carrying(Namespace namespace, CarriedContent content);

  PyObject plainPeer(Peer peer);

  /** An instance of the class that the peer's entry names. */
  PyObject builtinPeer(Peer peer);

  /** Runs a constructor that takes a {@link PluginPeer.Token}. */
  PyObject pluginPeer(Constructor<?> constructor, Peer peer) throws ReflectiveOperationException;

  PyException exception(PyObject value, String typeName, String text, @Nullable Throwable cause);

  PyException systemExit(
      PyObject value, String typeName, String text, @Nullable Throwable cause, int exitCode);

  /** Python's exception, unless it has been closed or left behind by serialising. */
  @Nullable PyObject openValue(PyException exception);

  /** Records that the value is at this step inside another. */
  ConversionException inside(ConversionException error, String step);

  /** Records which builtin exception Python raises if it asked for the conversion. */
  ConversionException raisedAs(ConversionException error, @Nullable String builtin);

  @Nullable String pythonTypeOf(ConversionException error);

  /** A new {@link dev.jynx.JynxMXBean}. */
  Object newMonitor();

  TypeMap.Entry entry(int index);

  /** For an index of that namespace's interpreter, or with null of the JVM's own. */
  TypeCodec newCodec(@Nullable Namespace namespace, int index);

  /** The Java classes whose instances cross through a builtin entry. */
  Class<?>[] sourcesOf(int index);
}
