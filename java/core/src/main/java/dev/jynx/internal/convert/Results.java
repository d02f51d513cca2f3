package dev.jynx.internal.convert;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Dialects;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.reflect.Scalars;
import dev.jynx.internal.types.JavaObjectCodec;
import dev.jynx.internal.wire.Form;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Python gets from Java's methods: only a primitive, a box or a string is converted. */
public final class Results {
  private Results() {}

  /** Whether Python gets a stub for it. */
  static boolean staysInJava(@Nullable Object value) {
    return value != null
        && !Scalars.include(value)
        && !Dialects.own(value)
        && !(value instanceof PyObject || value instanceof Marker || value instanceof TypedView);
  }

  public static void write(Encoder out, @Nullable Object value) {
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
  public static void write(Encoder out, @Nullable Object value, @Nullable Type declared) {
    write(out, value);
    if (declared != null && value != null) {
      out.interpreter.javaObjects.declare(value, declared);
    }
  }

  public static void writeTuple(Encoder out, List<? extends @Nullable Object> items) {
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
