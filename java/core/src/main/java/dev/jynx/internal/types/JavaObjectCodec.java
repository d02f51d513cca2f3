package dev.jynx.internal.types;

import dev.jynx.PyObject;
import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.Scalars;
import dev.jynx.internal.refs.Uncounted;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Protocol;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Java object that Python holds through a stub. */
public final class JavaObjectCodec extends TypeCodec {

  /** Writes any object as one that stays in Java. */
  public static void writeWrapped(Encoder out, Object value) {
    mention(out, value);
    out.send(value);
  }

  /** Writes all of an object but its slot. */
  public static void mention(Encoder out, Object value) {
    if (value instanceof Uncounted) {
      out.putTagged(TmeIndex.TME_INDEX_JAVA_OBJECT, Form.CONTENT, Protocol.OPAQUE);
      return;
    }
    long key = ClassKeys.of(value.getClass());
    int index = ClassKeys.entry(key);
    out.interpreter.requireEntry(index, value.getClass());
    if (value.getClass().getClassLoader() instanceof SubclassLoader subclass) {
      PyObject half = subclass.pythonHalf(value);
      out.putTagged(index, Form.CONTENT, Protocol.HAS_PYTHON_HALF);
      out.writeObject(half);
    } else {
      out.putTagged(index, Form.CONTENT, ClassKeys.number(key));
    }
    if (index != TmeIndex.TME_INDEX_JAVA_OBJECT) {
      Layouts.write(out, index, value);
    }
  }

  @Override
  public @Nullable Object read(Decoder in) {
    Object object = in.namespace.interpreter.javaObjects.get(in.getInt());
    return object instanceof Cast cast ? cast.value() : object;
  }

  /** Reads an argument, which keeps the type that it has to Python. */
  public static Object readArgument(Decoder in) {
    return asArgument(in.namespace.interpreter.javaObjects.get(in.getInt()));
  }

  public static Object asArgument(Object object) {
    return Scalars.include(object) ? new Cast(object, object.getClass()) : object;
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    Objects.requireNonNull(value);
    PyObject target = PythonProxy.targetOf(value);
    // To any other interpreter, an interface that Python implements is just a Java object.
    if (target != null && Namespace.of(target).interpreter == out.interpreter) {
      out.writeObject(target);
    } else if (!Converter.write(out, value)
        && !(out.isCopying() && Copies.write(out, out.toCopy(value)))) {
      writeWrapped(out, value);
    }
  }
}
