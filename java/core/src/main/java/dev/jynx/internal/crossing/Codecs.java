package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.internal.wire.Entries;
import dev.jynx.internal.wire.Protocol;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Finds the codec for an entry's index, and for a Java value by its class. */
public final class Codecs {
  private static final @Nullable TypeCodec[] BY_INDEX = new TypeCodec[Protocol.MAX_ENTRIES];

  /** It holds indexes and not codecs, so that a JDK class does not keep Jynx's loader alive. */
  private static final ClassValue<Integer> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return Dialects.claim(type) ? TmeIndex.TME_INDEX_BASE_OBJECT : nearestEntry(type);
        }
      };

  /** Null until a plugin adds a collection. */
  private static volatile @Nullable ClassValue<Integer> addedSources;

  private Codecs() {}

  public static TypeCodec at(int index) {
    TypeCodec codec = BY_INDEX[index];
    return codec != null ? codec : load(index);
  }

  public static TypeCodec of(@Nullable Object value) {
    // The compiler turns these into direct calls, and most values are of these classes.
    if (value instanceof Long || value instanceof Integer) {
      return Usual.LONG;
    } else if (value instanceof Double) {
      return Usual.DOUBLE;
    } else if (value instanceof String) {
      return Usual.STRING;
    }
    return at(value == null ? TmeIndex.TME_INDEX_NONE : indexOf(value.getClass()));
  }

  public static TypeCodec ofClass(Class<?> type) {
    return at(indexOf(type));
  }

  private static int indexOf(Class<?> type) {
    int builtin = BY_CLASS.get(type);
    if (builtin != TmeIndex.TME_INDEX_JAVA_OBJECT) {
      return builtin;
    }
    ClassValue<Integer> added = addedSources;
    return added == null ? builtin : added.get(type);
  }

  /** From now on, this gives the entry for each class that no builtin entry has a use for. */
  public static void useAddedSources(ClassValue<Integer> indexes) {
    addedSources = indexes;
  }

  /** Reads an entry's content. As in {@link #of}, the usual entries get direct calls. */
  static @Nullable Object read(int index, Decoder in) {
    return switch (index) {
      case TmeIndex.TME_INDEX_NONE -> null;
      case TmeIndex.TME_INDEX_INT -> Usual.LONG.read(in);
      case TmeIndex.TME_INDEX_FLOAT -> Usual.DOUBLE.read(in);
      case TmeIndex.TME_INDEX_STR -> Usual.STRING.read(in);
      default -> in.namespace.interpreter.codecAt(index).read(in);
    };
  }

  private static final class Usual {
    static final TypeCodec LONG = at(TmeIndex.TME_INDEX_INT);
    static final TypeCodec DOUBLE = at(TmeIndex.TME_INDEX_FLOAT);
    static final TypeCodec STRING = at(TmeIndex.TME_INDEX_STR);
  }

  /** Whether this class is none of any entry's sources. */
  public static boolean staysInJava(Class<?> type) {
    return indexOf(type) == TmeIndex.TME_INDEX_JAVA_OBJECT
        && type != Object.class
        && !type.isPrimitive()
        && !type.isArray();
  }

  /**
   * Gives a new value the class that its neighbours share, if it is of their kind.
   *
   * @param mayRefuse true for a list, a set or a key. A map's values often differ in class, so one
   *     that does not fit stays as it is.
   * @throws ConversionException if the value does not fit, and may be refused
   */
  public static Object fit(Object value, Class<?> shared, boolean mayRefuse) {
    try {
      Object converted = shared.isInstance(value) ? value : of(value).convert(value, shared);
      return converted == TypeCodec.NO_MATCH ? value : converted;
    } catch (ConversionException misfit) {
      if (mayRefuse) {
        throw misfit;
      }
      return value;
    }
  }

  private static TypeCodec load(int index) {
    TypeCodec codec = API.newCodec(null, index);
    codec.index = index;
    // No thread may see the codec before its index.
    VarHandle.storeStoreFence();
    BY_INDEX[index] = codec;
    return codec;
  }

  static void forget(Class<?> type) {
    BY_CLASS.remove(type);
  }

  /** The entry with the most specific source. A class comes before an interface. */
  private static int nearestEntry(Class<?> type) {
    // Start-up sends only these, and the search would load every entry's source classes.
    if (PyObject.class.isAssignableFrom(type) || Marker.class.isAssignableFrom(type)) {
      return TmeIndex.TME_INDEX_BASE_OBJECT;
    }
    // Groovy's users take it for a string. It is known by name, since Jynx does not need Groovy.
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      if (each.getName().equals("groovy.lang.GString")) {
        return TmeIndex.TME_INDEX_STR;
      }
    }
    Class<?> nearest = Object.class;
    int found = TmeIndex.TME_INDEX_JAVA_OBJECT;
    for (int index = 0; index < Entries.COUNT && nearest != type; index++) {
      for (Class<?> source : API.sourcesOf(index)) {
        boolean isNearer =
            nearest.isAssignableFrom(source)
                || (nearest.isInterface() && !source.isInterface() && source != Object.class);
        if (isNearer && source.isAssignableFrom(type)) {
          nearest = source;
          found = index;
        }
      }
    }
    return found;
  }
}
