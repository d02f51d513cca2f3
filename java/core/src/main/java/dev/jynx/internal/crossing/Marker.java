package dev.jynx.internal.crossing;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.wire.Form;
import java.lang.reflect.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value that says how it is to cross, such as what the methods of {@link Py} return. */
public abstract class Marker {
  public abstract void writeTo(Encoder out);

  public static final class Keyword extends Marker {
    public final @Nullable Object value;
    private final String name;

    public Keyword(String name, @Nullable Object value) {
      this.value = value;
      this.name = Objects.requireNonNull(name, "name");
    }

    public static String nameOf(@Nullable Object keyword) {
      return ((Keyword) Objects.requireNonNull(keyword)).name;
    }

    @Override
    public void writeTo(Encoder out) {
      throw new IllegalArgumentException(
          "Py.kw(\"" + name + "\", ...) is only for the arguments of a call.");
    }
  }

  /** A collection that is passed for a parameter of this type. */
  public static final class Declared extends Marker {
    private final @Nullable Object value;
    private final Type type;

    public Declared(@Nullable Object value, Type type) {
      this.value = value;
      this.type = type;
    }

    @Override
    public void writeTo(Encoder out) {
      out.writeDeclared(value, type);
    }
  }

  public static final class Copied extends Marker {
    private final @Nullable Object value;

    public Copied(@Nullable Object value) {
      this.value = value;
    }

    @Override
    public void writeTo(Encoder out) {
      out.writeCopy(value);
    }
  }

  /** The fields of an object that Java builds, on their way to its entry's {@code py_init}. */
  public static final class Fields extends Marker {
    private final int entry;
    private final @Nullable Object[] values;

    public Fields(int entry, @Nullable Object[] values) {
      this.entry = entry;
      this.values = values;
    }

    /** Makes the object now, so that it has one identity and owns its references. */
    public static PyObject build(Namespace namespace, int entry, @Nullable Object... values) {
      return namespace.call("jynx._objects", "same", new Fields(entry, values));
    }

    @Override
    public void writeTo(Encoder out) {
      out.putTag(entry, Form.CONTENT);
      out.writeItems(values);
    }
  }

  /**
   * An instance of an entry's type, or of a subclass, that a Python function makes as it crosses.
   */
  public static final class Instance extends Marker {
    /** The function, and its arguments. */
    final @Nullable Object[] call;

    private final int entry;

    public Instance(int entry, @Nullable Object[] call) {
      this.entry = entry;
      this.call = call;
    }

    @Override
    public void writeTo(Encoder out) {
      out.putTag(entry, Form.SUBCLASS_PEER);
      out.writeItems(call);
    }
  }
}
