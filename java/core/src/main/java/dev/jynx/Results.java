package dev.jynx;

import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Python gets from Java's methods: only a primitive, a box or a string is converted. */
final class Results {
  private Results() {}

  static boolean isScalar(Object value) {
    return value instanceof String
        || value instanceof Long
        || value instanceof Double
        || value instanceof Integer
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Short
        || value instanceof Byte
        || value instanceof Character;
  }

  static boolean areScalars(@Nullable Object[] items, int start, int end) {
    for (int at = start; at < end; at++) {
      Object item = items[at];
      if (item != null && !isScalar(item)) {
        return false;
      }
    }
    return true;
  }

  /** Whether Python gets a stub for it. */
  static boolean staysInJava(@Nullable Object value) {
    return value != null
        && !isScalar(value)
        && !Dialects.own(value)
        && !(value instanceof PyObject || value instanceof Marker || value instanceof TypedView);
  }

  static void write(Encoder out, @Nullable Object value) {
    if (value instanceof Long) {
      Codecs.at(TmeIndex.TME_INDEX_INT).write(out, value);
    } else if (value instanceof Double) {
      Codecs.at(TmeIndex.TME_INDEX_FLOAT).write(out, value);
    } else if (value != null && staysInJava(value)) {
      JavaObjectCodec.writeWrapped(out, value);
    } else {
      out.write(wrap(value));
    }
  }

  /** Writes the result of a member, and remembers its generic type if that is given. */
  static void write(Encoder out, @Nullable Object value, @Nullable Type declared) {
    write(out, value);
    if (declared != null && value != null) {
      JavaObjects.declare(value, declared);
    }
  }

  static void writeTuple(Encoder out, List<? extends @Nullable Object> items) {
    @Nullable Object[] all = items.toArray();
    out.putTagged(TmeIndex.TME_INDEX_TUPLE, Form.CONTENT, all.length);
    if (!out.writeRun(all)) {
      for (Object item : all) {
        write(out, item);
      }
    }
  }

  /** Returns what {@link Encoder#write} is to be given for a result. */
  static @Nullable Object wrap(@Nullable Object value) {
    if (value instanceof TypedView view) {
      return view.source();
    }
    return staysInJava(value) ? Py.wrap(value) : value;
  }
}
