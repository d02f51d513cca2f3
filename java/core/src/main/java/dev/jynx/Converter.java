package dev.jynx;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An application's own conversion between a Java class and a Python type. */
final class Converter {
  /** Replaced as a whole. Applications have few, so a scan is as fast as a table. */
  private static volatile Converter[] all = {};

  final TypeMap.Entry entry;
  private final PyObject pythonType;
  private final Function<Object, ? extends @Nullable Object> toPython;
  private final Function<PyObject, ?> fromPython;

  private Converter(
      TypeMap.Entry entry,
      PyObject pythonType,
      Function<Object, ? extends @Nullable Object> toPython,
      Function<PyObject, ?> fromPython) {
    this.entry = entry;
    this.pythonType = pythonType;
    this.toPython = toPython;
    this.fromPython = fromPython;
  }

  static synchronized <T> TypeMap.Entry register(
      Class<T> type,
      PyObject pythonType,
      Function<? super T, ? extends @Nullable Object> toPython,
      Function<PyObject, ? extends T> fromPython) {
    Objects.requireNonNull(toPython, "toPython");
    Objects.requireNonNull(fromPython, "fromPython");
    if (!(pythonType instanceof PyType named)) {
      throw new IllegalArgumentException("A converter needs a Python class, not " + pythonType);
    } else if (!Codecs.staysInJava(type) || Optionals.contentType(type, type) != null) {
      throw new IllegalArgumentException(type.getTypeName() + " is converted by Jynx itself.");
    } else if (to(type) != null) {
      throw new IllegalStateException(type.getName() + " has a converter already.");
    }
    List<Converter> known = new ArrayList<>(List.of(all));
    PyTuple taken = Py.tuple(known.stream().map(other -> other.entry.index()).toArray());
    PyObject own = Namespace.NONE.call("jynx._typed", "itself", pythonType);
    int index = Namespace.NONE.call("jynx._typed", "converter_entry", own, taken).as(int.class);
    TypeMap.Entry entry =
        new TypeMap.Entry(index, named.name(), type, null, TypeMap.Pattern.MIRRORED, 0);
    known.add(new Converter(entry, own, value -> toPython.apply(type.cast(value)), fromPython));
    all = known.toArray(Converter[]::new);
    return entry;
  }

  static int count() {
    return all.length;
  }

  /** The one that makes exactly this class. */
  static @Nullable Converter to(Class<?> type) {
    for (Converter converter : all) {
      if (converter.entry.jyClass() == type) {
        return converter;
      }
    }
    return null;
  }

  /** False, with nothing written, for an object that has none. The most specific one wins. */
  static boolean write(Encoder out, Object value) {
    Converter nearest = null;
    for (Converter converter : all) {
      Class<?> type = converter.entry.jyClass();
      if (type.isInstance(value)
          && (nearest == null || nearest.entry.jyClass().isAssignableFrom(type))) {
        nearest = converter;
      }
    }
    if (nearest != null) {
      out.writeInstead(nearest.toPython.apply(value));
    }
    return nearest != null;
  }

  /** Gives {@link TypeCodec#NO_MATCH} unless the value is an instance of the Python type. */
  @Nullable Object convert(Object value) {
    PyObject object = value instanceof PyObject peer ? peer : new PyValue(Namespace.NONE, value);
    return object.isInstance(pythonType) ? read(object) : TypeCodec.NO_MATCH;
  }

  private @Nullable Object read(PyObject object) {
    try {
      return fromPython.apply(object);
    } catch (ConversionException | PyException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ConversionException(
          "The converter to " + entry.jyClass().getSimpleName() + " refuses the value: " + e, e);
    }
  }

  /** Java's half of the entry. One that another class loader registered stays wrapped here. */
  static final class Codec extends TypeCodec {
    @Override
    @Nullable Object read(Decoder in) {
      PyObject object = in.readObject();
      for (Converter converter : all) {
        if (converter.entry.index() == index) {
          return converter.read(object);
        }
      }
      return object;
    }

    @Override
    boolean isPartlyMirrored() {
      return false;
    }
  }
}
