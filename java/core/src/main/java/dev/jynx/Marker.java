package dev.jynx;

import java.lang.reflect.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the methods of {@link Py} return: a value, and how it is to cross. */
abstract class Marker {
  final @Nullable Object value;

  private Marker(@Nullable Object value) {
    this.value = value;
  }

  abstract void writeTo(Encoder out);

  static final class Keyword extends Marker {
    private final String name;

    Keyword(String name, @Nullable Object value) {
      super(value);
      this.name = Objects.requireNonNull(name, "name");
    }

    static String nameOf(@Nullable Object keyword) {
      return ((Keyword) Objects.requireNonNull(keyword)).name;
    }

    @Override
    void writeTo(Encoder out) {
      throw new IllegalArgumentException(
          "Py.kw(\"" + name + "\", ...) is only for the arguments of a call.");
    }
  }

  static final class Wrapped extends Marker {
    Wrapped(@Nullable Object value) {
      super(value);
    }

    @Override
    void writeTo(Encoder out) {
      if (value == null || value instanceof PyObject || value instanceof Marker) {
        out.write(value);
      } else {
        JavaObjectCodec.writeWrapped(out, value);
      }
    }
  }

  /** A collection that is passed for a parameter of this type. */
  static final class Declared extends Marker {
    private final Type type;

    Declared(@Nullable Object value, Type type) {
      super(value);
      this.type = type;
    }

    @Override
    void writeTo(Encoder out) {
      out.writeDeclared(value, type);
    }
  }

  static final class Copied extends Marker {
    Copied(@Nullable Object value) {
      super(value);
    }

    @Override
    void writeTo(Encoder out) {
      out.writeCopy(value);
    }
  }
}
