package dev.jynx.internal.extend;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.CollectionCodec;
import dev.jynx.ConversionException;
import dev.jynx.PluginPeer;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.StubCodec;
import dev.jynx.TypeMap;
import dev.jynx.ValueCodec;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Failures;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.wire.Flags;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The Java classes of one of a plugin's entries, found and checked. */
final class PluginEntry {
  final String typeName;
  final Class<?> jyClass;
  final int flags;
  final int truncateTrailing;

  /** The class whose instances go to Python through this entry, if any do. */
  final @Nullable Class<?> source;

  private final @Nullable Class<?> jySubclass;

  /** Of the interface that the flags ask for. */
  private final @Nullable Object codec;

  /** Null where the peer is a plain {@link PyObject}. */
  private final @Nullable Constructor<?> exactPeer;

  private final @Nullable Constructor<?> subclassPeer;

  /**
   * Takes a row of the core's description.
   *
   * @throws IllegalArgumentException if a class is missing or unfit
   */
  PluginEntry(PyObject row, ClassLoader loader) {
    typeName = row.getItem(0).asString();
    jyClass = find(row.getItem(1).asString(), loader);
    jySubclass = row.getItem(2).isNone() ? null : find(row.getItem(2).asString(), loader);
    truncateTrailing = row.getItem(4).as(int.class);
    flags = row.getItem(5).as(int.class);
    if (row.getItem(3).isNone()) {
      source = null;
      codec = null;
    } else {
      source = isCollection() ? find(row.getItem(6).asString(), loader) : jyClass;
      codec = newCodec(find(row.getItem(3).asString(), loader), source);
    }
    boolean hasPeers = codec == null || isCollection();
    exactPeer = hasPeers && jyClass != PyObject.class ? peerConstructor(jyClass) : null;
    subclassPeer = jySubclass == null ? exactPeer : peerConstructor(jySubclass);
    if (exactPeer != null && jySubclass != null && !jyClass.isAssignableFrom(jySubclass)) {
      throw unfit(jySubclass, "must extend " + jyClass.getName(), null);
    }
  }

  boolean isStub() {
    return (flags & Flags.STUB) != 0;
  }

  boolean isCollection() {
    return (flags & Flags.SYNC_ON_CHANGE) != 0;
  }

  TypeMap.Entry at(int index) {
    boolean isCopied = (flags & Flags.SYNC_ON_INIT) != 0;
    TypeMap.Pattern whole = isCopied ? TypeMap.Pattern.MIRRORED : TypeMap.Pattern.WRAPPED;
    TypeMap.Pattern pattern = truncateTrailing > 0 ? TypeMap.Pattern.PARTLY_MIRRORED : whole;
    return new TypeMap.Entry(index, typeName, jyClass, jySubclass, pattern, truncateTrailing);
  }

  /** A nested class may be named as in source code. */
  private Class<?> find(String name, ClassLoader loader) {
    if (name.equals(PyObject.class.getName())) {
      return PyObject.class;
    }
    StringBuilder binaryName = new StringBuilder(name);
    while (true) {
      try {
        return loader.loadClass(binaryName.toString());
      } catch (ClassNotFoundException e) {
        int dot = binaryName.lastIndexOf(".");
        if (dot < 0) {
          throw refusal("the Java class " + name + " is not on the class path", null);
        }
        binaryName.setCharAt(dot, '$');
      } catch (LinkageError e) {
        throw refusal("the Java class " + name + " cannot be loaded: " + e, e);
      }
    }
  }

  private Object newCodec(Class<?> type, Class<?> source) {
    Class<?> contract =
        isCollection() ? CollectionCodec.class : isStub() ? StubCodec.class : ValueCodec.class;
    Type served = contract.isAssignableFrom(type) ? Types.argumentOf(type, contract, 0) : null;
    if (served == null || !Types.erase(served).isAssignableFrom(source)) {
      String wanted = contract.getSimpleName() + "<" + source.getName() + ">";
      throw unfit(type, "must implement " + wanted, null);
    }
    try {
      return constructor(type, "no parameters").newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw unfit(type, "cannot be constructed: " + cause, cause);
    }
  }

  private Constructor<?> peerConstructor(Class<?> type) {
    if (!PluginPeer.class.isAssignableFrom(type)) {
      throw unfit(type, "must extend " + PluginPeer.class.getName(), null);
    }
    return constructor(type, "a PluginPeer.Token", PluginPeer.Token.class);
  }

  private Constructor<?> constructor(Class<?> type, String described, Class<?>... parameters) {
    if (Modifier.isAbstract(type.getModifiers())) {
      throw unfit(type, "is abstract", null);
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters);
      if (!constructor.trySetAccessible()) {
        throw unfit(type, "needs a public constructor, in a package that is exported", null);
      }
      return constructor;
    } catch (NoSuchMethodException | LinkageError e) {
      throw unfit(type, "needs a constructor that takes " + described, e);
    }
  }

  private IllegalArgumentException unfit(Class<?> type, String problem, @Nullable Throwable cause) {
    return refusal(type.getName() + " " + problem, cause);
  }

  private IllegalArgumentException refusal(String problem, @Nullable Throwable cause) {
    return new IllegalArgumentException(
        "the entry for " + typeName + " is refused: " + problem, cause);
  }

  PyObject peer(Peer peer) {
    Constructor<?> constructor = peer.subclass() ? subclassPeer : exactPeer;
    if (constructor == null) {
      return API.plainPeer(peer);
    }
    try {
      return API.pluginPeer(constructor, peer);
    } catch (ReflectiveOperationException e) {
      throw Failures.unchecked(
          e instanceof InvocationTargetException thrown ? thrown.getTargetException() : e);
    }
  }

  @SuppressWarnings("unchecked") // Its type argument was checked against the source.
  CollectionCodec<Object> collectionCodec() {
    return (CollectionCodec<Object>) Objects.requireNonNull(codec);
  }

  /** Writes what {@code py_init} or {@code jy2py} reads. */
  @SuppressWarnings("unchecked") // Its type argument was checked against the source.
  void writeParts(Encoder out, Object value) {
    StubCodec<Object> writer = (StubCodec<Object>) Objects.requireNonNull(codec);
    PluginCodec.writeParts(out, writer.toParts(value).toArray());
  }

  Object fromParts(List<PyObject> parts) {
    try {
      Object value = ((ValueCodec<?>) Objects.requireNonNull(codec)).fromParts(parts);
      return jyClass.cast(Objects.requireNonNull(value, "fromParts gave null"));
    } catch (ConversionException | PyException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ConversionException("The codec for " + typeName + " refuses the value: " + e, e);
    }
  }
}
