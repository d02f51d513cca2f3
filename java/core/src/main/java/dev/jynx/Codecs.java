package dev.jynx;

import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Finds the codec for an entry's index, and for a Java value by its class. */
final class Codecs {
  private static final @Nullable TypeCodec[] BY_INDEX = new TypeCodec[Builtins.MAX_ENTRIES];

  /** It holds indexes and not codecs, so that a JDK class does not keep Jynx's loader alive. */
  private static final ClassValue<Integer> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return Dialects.claim(type) ? TmeIndex.TME_INDEX_BASE_OBJECT : nearestEntry(type);
        }
      };

  private Codecs() {}

  static TypeCodec at(int index) {
    TypeCodec codec = BY_INDEX[index];
    return codec != null ? codec : load(index);
  }

  static TypeCodec of(@Nullable Object value) {
    // The compiler turns these into direct calls, and most values are of these classes.
    if (value instanceof Long || value instanceof Integer) {
      return Usual.LONG;
    } else if (value instanceof Double) {
      return Usual.DOUBLE;
    } else if (value instanceof String) {
      return Usual.STRING;
    }
    return at(value == null ? TmeIndex.TME_INDEX_NONE : BY_CLASS.get(value.getClass()));
  }

  static TypeCodec ofClass(Class<?> type) {
    return at(BY_CLASS.get(type));
  }

  /** Reads an entry's content. As in {@link #of}, the usual entries get direct calls. */
  static @Nullable Object read(int index, Decoder in) {
    return switch (index) {
      case TmeIndex.TME_INDEX_NONE -> null;
      case TmeIndex.TME_INDEX_INT -> Usual.LONG.read(in);
      case TmeIndex.TME_INDEX_FLOAT -> Usual.DOUBLE.read(in);
      case TmeIndex.TME_INDEX_STR -> Usual.STRING.read(in);
      default -> at(index).read(in);
    };
  }

  private static final class Usual {
    static final TypeCodec LONG = at(TmeIndex.TME_INDEX_INT);
    static final TypeCodec DOUBLE = at(TmeIndex.TME_INDEX_FLOAT);
    static final TypeCodec STRING = at(TmeIndex.TME_INDEX_STR);
  }

  /** Whether no builtin entry has a use of its own for this class. */
  static boolean staysInJava(Class<?> type) {
    return BY_CLASS.get(type) == TmeIndex.TME_INDEX_JAVA_OBJECT
        && type != Object.class
        && !type.isPrimitive()
        && !type.isArray();
  }

  private static TypeCodec load(int index) {
    TypeCodec codec = index < Builtins.COUNT ? Builtins.codec(index) : PluginCodec.forAdded(index);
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
    if (PyObject.class.isAssignableFrom(type)) {
      return TmeIndex.TME_INDEX_BASE_OBJECT;
    }
    Class<?> nearest = Object.class;
    int found = TmeIndex.TME_INDEX_JAVA_OBJECT;
    for (int index = 0; index < Builtins.COUNT && nearest != type; index++) {
      for (Class<?> source : Builtins.sources(index)) {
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
