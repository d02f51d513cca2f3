package dev.jynx;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Java's arrays of primitives, copied in bulk. */
final class PrimitiveArrays {
  /** A primitive, with its size and its code in Python's {@code struct} module. */
  private enum Kind {
    DOUBLE(double.class, 8, "d"),
    FLOAT(float.class, 4, "f"),
    LONG(long.class, 8, "q"),
    INT(int.class, 4, "i"),
    SHORT(short.class, 2, "h"),
    CHAR(char.class, 2, "H"),
    BYTE(byte.class, 1, "b"),
    BOOLEAN(boolean.class, 1, "?");

    final Class<?> type;
    final int bytes;
    final String format;

    Kind(Class<?> type, int bytes, String format) {
      this.type = type;
      this.bytes = bytes;
      this.format = format;
    }

    static Kind of(Class<?> type) {
      for (Kind kind : values()) {
        if (kind.type == type) {
          return kind;
        }
      }
      throw new IllegalArgumentException(type + " has no arrays.");
    }
  }

  private PrimitiveArrays() {}

  /** Returns a typed {@code memoryview} of a copy. */
  static PyObject copyToPython(Object array) {
    Kind kind = Kind.of(array.getClass().getComponentType());
    long bytes = (long) Array.getLength(array) * kind.bytes;
    try (Request request = Request.unsynchronised(Namespace.NONE)) {
      Decoder reply = request.add(bytes).addName(kind.format).send(Op.NEW_BUFFER, Want.OBJECT);
      long address = reply.getLong();
      PyObject view = reply.readObject();
      Natives.copyArray(array, address, bytes);
      return view;
    }
  }

  /** Null unless the source's items are numbers of one kind, which Python can send side by side. */
  static @Nullable Object fromPacked(PyObject source, Class<?> component) {
    try (Request request = Request.in(source.namespace)) {
      Decoder reply = request.add(source).send(Op.PACK, Want.VALUE);
      return request.isAbsent()
          ? null
          : unpack(reply.getText(), reply.getInt(), reply.viewBytes(), Kind.of(component));
    }
  }

  private static @Nullable Object unpack(String format, int size, ByteBuffer data, Kind target) {
    char order = format.length() == 2 ? format.charAt(0) : '@';
    char code =
        format.length() == (order == '@' && !format.startsWith("@") ? 1 : 2) ? last(format) : 0;
    data.order(
        order == '<'
            ? ByteOrder.LITTLE_ENDIAN
            : order == '>' || order == '!' ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder());
    boolean isSigned = "bhilqn".indexOf(code) >= 0;
    if (!isSigned && "BHILQN?fd".indexOf(code) < 0) {
      return null;
    }
    int count = data.remaining() / size;
    // A bytearray's bytes are Java's bytes, though one is unsigned and the other signed.
    boolean isSame =
        switch (target) {
          case DOUBLE, FLOAT -> code == last(target.format);
          case LONG, INT, SHORT -> isSigned && size == target.bytes;
          case BYTE -> code == 'b' || code == 'B';
          case CHAR, BOOLEAN -> false;
        };
    Object array = Array.newInstance(target.type, count);
    if (isSame) {
      copy(data, array);
    } else {
      for (int i = 0; i < count; i++) {
        Array.set(array, i, Containers.convertAt(i, item(data, code, size, isSigned), target.type));
      }
    }
    return array;
  }

  private static char last(String format) {
    return format.charAt(format.length() - 1);
  }

  private static void copy(ByteBuffer data, Object array) {
    if (array instanceof double[] doubles) {
      data.asDoubleBuffer().get(doubles);
    } else if (array instanceof float[] floats) {
      data.asFloatBuffer().get(floats);
    } else if (array instanceof long[] longs) {
      data.asLongBuffer().get(longs);
    } else if (array instanceof int[] ints) {
      data.asIntBuffer().get(ints);
    } else if (array instanceof short[] shorts) {
      data.asShortBuffer().get(shorts);
    } else {
      data.get((byte[]) array);
    }
  }

  private static Object item(ByteBuffer data, char code, int size, boolean isSigned) {
    if (code == 'd' || code == 'f') {
      return code == 'd' ? data.getDouble() : data.getFloat();
    }
    long bits =
        size == 1
            ? data.get()
            : size == 2 ? data.getShort() : size == 4 ? data.getInt() : data.getLong();
    if (code == '?') {
      return bits != 0;
    } else if (isSigned || bits >= 0) {
      return bits;
    }
    return BigInteger.valueOf(bits).add(BigInteger.ONE.shiftLeft(Byte.SIZE * size));
  }
}
