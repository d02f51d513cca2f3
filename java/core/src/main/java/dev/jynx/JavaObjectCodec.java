package dev.jynx;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Java object that Python holds through a stub. */
final class JavaObjectCodec extends TypeCodec {
  /** In place of a class's number: one of Jynx's own objects, which shows Python no members. */
  private static final int OPAQUE = 0;

  /** In place of a class's number: the instance of a Python subclass follows. */
  private static final int HAS_PYTHON_HALF = -1;

  /** Writes any object as one that stays in Java. */
  static void writeWrapped(Encoder out, Object value) {
    mention(out, value);
    out.send(value);
  }

  /** Writes one of Jynx's own objects, for Python only to hold and to give back. */
  static void writeOpaque(Encoder out, Object value) {
    out.putTagged(TmeIndex.TME_INDEX_JAVA_OBJECT, Form.CONTENT, OPAQUE);
    out.send(value);
  }

  /** Writes all of an object but its slot. */
  static void mention(Encoder out, Object value) {
    if (value instanceof MemberTable) {
      out.putTagged(TmeIndex.TME_INDEX_JAVA_OBJECT, Form.CONTENT, OPAQUE);
      return;
    }
    long key = ClassKeys.of(value.getClass());
    int index = ClassKeys.entry(key);
    if (value.getClass().getClassLoader() instanceof Subclass subclass) {
      PyObject half = subclass.pythonHalf(value);
      out.putTagged(index, Form.CONTENT, HAS_PYTHON_HALF);
      half.writeTo(out);
    } else {
      out.putTagged(index, Form.CONTENT, ClassKeys.number(key));
    }
    if (index != TmeIndex.TME_INDEX_JAVA_OBJECT) {
      Layouts.write(out, index, value);
    }
  }

  @Override
  @Nullable Object read(Decoder in) {
    Object object = JavaObjects.get(in.getInt());
    return object instanceof Cast cast ? cast.value() : object;
  }

  /** Reads an argument, which keeps the type that it has to Python. */
  Object readArgument(Decoder in) {
    return asArgument(JavaObjects.get(in.getInt()));
  }

  static Object asArgument(Object object) {
    return Results.isScalar(object) ? new Cast(object, object.getClass()) : object;
  }

  @Override
  void write(Encoder out, @Nullable Object value) {
    Objects.requireNonNull(value);
    Object source = out instanceof Reply reply ? reply.toCopy(value) : value;
    if (InterfaceHandler.behind(value) instanceof BoundInterface bound) {
      bound.target.writeTo(out);
    } else if (!Converter.write(out, value) && !(out.isCopying() && Copies.write(out, source))) {
      writeWrapped(out, value);
    }
  }
}
