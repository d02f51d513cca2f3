package dev.jynx.internal.types;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyException;
import dev.jynx.PyObject;
import dev.jynx.PyTuple;
import dev.jynx.PyType;
import dev.jynx.TypeMap;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.Optionals;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An application's own conversion between a Java class and a type of one interpreter. */
public final class Converter {
  /** Replaced as a whole. Applications have few, so a scan is as fast as a table. */
  private static volatile Converter[] all = {};

  private static volatile int changes;

  /** Not the class's lock, which a registration holds while it waits for a worker. */
  private static final Object UPDATING = new Object();

  public final TypeMap.Entry entry;
  private final BiConsumer<Encoder, Object> writer;

  /** Null for a plugin's mirrored type, whose own {@code jy_init} says which objects convert. */
  private final @Nullable Source source;

  private record Source(PyObject pythonType, Function<PyObject, ?> fromPython) {}

  private Converter(
      TypeMap.Entry entry, BiConsumer<Encoder, Object> writer, @Nullable Source source) {
    this.entry = entry;
    this.writer = writer;
    this.source = source;
  }

  private boolean serves(Interpreter interpreter) {
    return source == null
        ? interpreter.remote == null
        : Namespace.of(source.pythonType()).interpreter == interpreter;
  }

  /** It is for the interpreter that has the Python type. */
  public static synchronized <T> TypeMap.Entry register(
      Class<T> type,
      PyObject pythonType,
      Function<? super T, ? extends @Nullable Object> toPython,
      Function<PyObject, ? extends T> fromPython) {
    Objects.requireNonNull(toPython, "toPython");
    Objects.requireNonNull(fromPython, "fromPython");
    if (!(pythonType instanceof PyType named)) {
      throw new IllegalArgumentException("A converter needs a Python class, not " + pythonType);
    }
    Interpreter interpreter = Namespace.of(pythonType).interpreter;
    Namespace namespace = interpreter.common;
    requireFree(interpreter, type);
    Stream<Converter> others = Arrays.stream(all).filter(other -> other.serves(interpreter));
    PyTuple taken = Py.tuple(others.map(other -> other.entry.index()).toArray());
    PyObject own = namespace.call("jynx._typed", "itself", pythonType);
    int index = namespace.call("jynx._typed", "converter_entry", own, taken).as(int.class);
    TypeMap.Entry entry =
        new TypeMap.Entry(index, named.name(), type, null, TypeMap.Pattern.MIRRORED, 0);
    BiConsumer<Encoder, Object> writer =
        (out, value) -> out.writeInstead(toPython.apply(type.cast(value)));
    add(new Converter(entry, writer, new Source(own, fromPython)));
    return entry;
  }

  /** Runs a registration while no other can take a class that it has found free. */
  public static synchronized <T> T exclusively(Supplier<T> registration) {
    return registration.get();
  }

  /** Throws unless the class may be given a converter. */
  public static void requireFree(Interpreter interpreter, Class<?> type) {
    if (!Codecs.staysInJava(type) || Optionals.include(type)) {
      throw new IllegalArgumentException(type.getTypeName() + " is converted by Jynx itself.");
    } else if (find(interpreter, type) != null) {
      throw new IllegalStateException(type.getName() + " has a converter already.");
    }
  }

  /** Adds the class of a plugin's mirrored entry. */
  public static void addMirrored(TypeMap.Entry entry, BiConsumer<Encoder, Object> writer) {
    add(new Converter(entry, writer, null));
  }

  private static void add(Converter converter) {
    update(Stream.of(converter));
  }

  /** Drops those of the workers that have ended. */
  public static void forgetEnded() {
    update(Stream.empty());
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // It holds the lock.
  private static void update(Stream<Converter> added) {
    synchronized (UPDATING) {
      Converter[] next =
          Stream.concat(Arrays.stream(all), added)
              .filter(Converter::isOfUse)
              .toArray(Converter[]::new);
      if (!Arrays.equals(all, next)) {
        all = next;
        changes++;
      }
    }
  }

  private boolean isOfUse() {
    return source == null || !Namespace.of(source.pythonType()).interpreter.hasEnded();
  }

  /** It grows whenever one is added or dropped. */
  public static int changes() {
    return changes;
  }

  /** One that makes exactly this class, for any interpreter. */
  public static @Nullable Converter to(Class<?> type) {
    return find(null, type);
  }

  private static @Nullable Converter find(@Nullable Interpreter interpreter, Class<?> type) {
    for (Converter converter : all) {
      if (converter.entry.jyClass() == type
          && (interpreter == null || converter.serves(interpreter))) {
        return converter;
      }
    }
    return null;
  }

  /** The one that this interpreter has under that index. */
  public static @Nullable Converter at(Interpreter interpreter, int index) {
    for (Converter converter : all) {
      if (converter.entry.index() == index && converter.serves(interpreter)) {
        return converter;
      }
    }
    return null;
  }

  /** The one for the same class in that interpreter. Without it a value would silently differ. */
  private Converter in(Interpreter interpreter) {
    Converter own = serves(interpreter) ? this : find(interpreter, entry.jyClass());
    if (own == null) {
      throw new ConversionException(
          "The converter or plugin for "
              + entry.jyClass().getName()
              + " belongs to a Python in another process. Register a converter in each worker, in"
              + " onStart.");
    }
    return own;
  }

  /** The most specific one that takes the object. */
  public static @Nullable Converter from(Object value) {
    return fromClass(value.getClass());
  }

  public static @Nullable Converter fromClass(Class<?> given) {
    Converter nearest = null;
    for (Converter converter : all) {
      Class<?> type = converter.entry.jyClass();
      if (type.isAssignableFrom(given)
          && (nearest == null || nearest.entry.jyClass().isAssignableFrom(type))) {
        nearest = converter;
      }
    }
    return nearest;
  }

  /** Null if that namespace's interpreter has no such converter. */
  public @Nullable PyObject pythonType(Namespace namespace) {
    Converter own = find(namespace.interpreter, entry.jyClass());
    if (own == null) {
      return null;
    }
    return own.source != null
        ? own.source.pythonType()
        : namespace.call("jynx._native", "layout_of", entry.index());
  }

  /** False, with nothing written, for an object that has none. */
  static boolean write(Encoder out, Object value) {
    Converter nearest = from(value);
    if (nearest != null) {
      nearest.in(out.interpreter).writer.accept(out, value);
    }
    return nearest != null;
  }

  /** Gives {@link TypeCodec#NO_MATCH} unless the value is an instance of the Python type. */
  public @Nullable Object convert(Object value) {
    PyObject object = value instanceof PyObject peer ? peer : API.value(value);
    Converter own = in(Namespace.of(object).interpreter);
    return own.source != null && object.isInstance(own.source.pythonType())
        ? own.read(object)
        : TypeCodec.NO_MATCH;
  }

  private @Nullable Object read(PyObject object) {
    try {
      return Objects.requireNonNull(source).fromPython().apply(object);
    } catch (ConversionException | PyException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ConversionException(
          "The converter to " + entry.jyClass().getSimpleName() + " refuses the value: " + e, e);
    }
  }

  /** Java's half of the entry. One that another class loader registered stays wrapped here. */
  public static final class Codec extends TypeCodec {
    @Override
    public @Nullable Object read(Decoder in) {
      PyObject object = in.readObject();
      Converter converter = at(in.namespace.interpreter, index);
      return converter != null ? converter.read(object) : object;
    }
  }
}
