package dev.jynx.internal.types;

import dev.jynx.TmeIndex;
import dev.jynx.TypeMap;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Failures;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.wire.Entries;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Which entry lays out each class's stubs, and the bytes that a partly mirrored one holds. */
public final class Layouts {
  private static final int UNSETTLED = -1;

  private static final ClassValue<AtomicInteger> ENTRIES =
      new ClassValue<>() {
        @Override
        protected AtomicInteger computeValue(Class<?> type) {
          return new AtomicInteger(UNSETTLED);
        }
      };

  private static final Map<Integer, BiConsumer<Encoder, Object>> REGISTERED =
      new ConcurrentHashMap<>();

  /** In {@link #ENTRIES} while a class is being registered. */
  private static final int PENDING = -2;

  private record Mirrored(MethodHandle getter, int size) {}

  private Layouts() {}

  /** Returns the entry for a class. From now on neither it nor a superclass can be registered. */
  static int settle(Class<?> type) {
    AtomicInteger entry = ENTRIES.get(type);
    if (entry.get() == UNSETTLED) {
      entry.compareAndSet(UNSETTLED, inherited(type));
    }
    if (entry.get() == PENDING) {
      throw new IllegalStateException(type.getName() + " is used while it is being registered.");
    }
    return entry.get();
  }

  private static int inherited(Class<?> type) {
    if (type.isArray()) {
      return TmeIndex.TME_INDEX_JAVA_ARRAY;
    } else if (type == Throwable.class) {
      return TmeIndex.TME_INDEX_JAVA_THROWABLE;
    }
    Class<?> superclass = type.getSuperclass();
    return superclass == null ? TmeIndex.TME_INDEX_JAVA_OBJECT : settle(superclass);
  }

  public static TypeMap.Entry register(Namespace namespace, Class<?> type, List<String> names) {
    requirePlain(type);
    if (names.isEmpty()) {
      throw new IllegalArgumentException("Name at least one field to mirror.");
    }
    List<Mirrored> fields = names.stream().map(name -> mirrored(type, name)).toList();
    int size = 0;
    for (Mirrored field : fields) {
      size += padding(size, field.size()) + field.size();
    }
    size += padding(size, Long.BYTES);
    reserve(type);
    int index;
    try {
      index = namespace.call("jynx._native", "register_layout", type.getName(), size).as(int.class);
    } catch (RuntimeException | Error e) {
      cancel(type);
      throw e;
    }
    assign(type, index, (out, object) -> writeStruct(out, fields, object));
    return new TypeMap.Entry(
        index, type.getName(), type, null, TypeMap.Pattern.PARTLY_MIRRORED, size);
  }

  private static void requirePlain(Class<?> type) {
    Class<?> superclass = type.getSuperclass();
    if (superclass == null || settle(type.isArray() ? type : superclass) != settle(Object.class)) {
      throw new IllegalArgumentException(
          type.getTypeName()
              + " cannot be partly mirrored. It must be a class that is no array or exception, and"
              + " whose superclasses are not registered.");
    }
  }

  /** Keeps Python from using the class until {@link #assign} or {@link #cancel}. */
  public static void reserve(Class<?> type) {
    requirePlain(type);
    if (!ENTRIES.get(type).compareAndSet(UNSETTLED, PENDING)) {
      throw new IllegalStateException(
          type.getName() + " is registered already, or Python has used it. Register it first.");
    }
  }

  /** The writer gives what the entry's {@code jy2py} reads. */
  public static void assign(Class<?> type, int index, BiConsumer<Encoder, Object> writer) {
    REGISTERED.put(index, writer);
    ENTRIES.get(type).set(index);
  }

  public static void cancel(Class<?> type) {
    ENTRIES.get(type).set(UNSETTLED);
  }

  private static int padding(int offset, int alignment) {
    return -offset & (alignment - 1);
  }

  private static Mirrored mirrored(Class<?> type, String name) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return mirrored(field);
        }
      }
    }
    throw new IllegalArgumentException(type.getName() + " has no field " + name + ".");
  }

  /** The getter gives the field's bits as a {@code long}. */
  private static Mirrored mirrored(Field field) {
    Class<?> type = field.getType();
    if (!type.isPrimitive() || Modifier.isStatic(field.getModifiers())) {
      throw new IllegalArgumentException(field + " is not a primitive field of an instance.");
    }
    try {
      field.setAccessible(true);
      MethodHandle getter = MethodHandles.lookup().unreflectGetter(field);
      if (type == double.class || type == float.class) {
        boolean isWide = type == double.class;
        MethodHandle bits =
            MethodHandles.lookup()
                .findStatic(
                    Types.boxed(type),
                    isWide ? "doubleToRawLongBits" : "floatToRawIntBits",
                    MethodType.methodType(isWide ? long.class : int.class, type));
        getter = MethodHandles.filterReturnValue(getter, bits);
      }
      MethodType erased = MethodType.methodType(long.class, Object.class);
      return new Mirrored(MethodHandles.explicitCastArguments(getter, erased), sizeOf(type));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(field + " cannot be read.", e);
    }
  }

  private static int sizeOf(Class<?> primitive) {
    return switch (primitive.getName()) {
      case "long", "double" -> Long.BYTES;
      case "int", "float" -> Integer.BYTES;
      case "short", "char" -> Short.BYTES;
      default -> 1;
    };
  }

  /** Whether a call can change the bytes of this operand's stub. */
  public static boolean canChange(@Nullable Object operand) {
    return !REGISTERED.isEmpty()
        && operand != null
        && ENTRIES.get(operand.getClass()).get() >= Entries.COUNT;
  }

  /** Writes what the mirrored bytes of the object's stub are refreshed from. */
  static void write(Encoder out, int index, Object object) {
    if (index == TmeIndex.TME_INDEX_JAVA_ARRAY) {
      out.putLong(Array.getLength(object));
    } else if (index >= Entries.COUNT) {
      Objects.requireNonNull(REGISTERED.get(index)).accept(out, object);
    }
  }

  private static void writeStruct(Encoder out, List<Mirrored> fields, Object object) {
    int size = 0;
    for (Mirrored field : fields) {
      size += put(out, 0, padding(size, field.size()));
      size += put(out, read(field, object), field.size());
    }
    put(out, 0, padding(size, Long.BYTES));
  }

  private static long read(Mirrored field, Object object) {
    try {
      return (long) field.getter().invokeExact(object);
    } catch (Throwable e) {
      throw Failures.unchecked(e);
    }
  }

  /** Jynx only runs on little-endian machines. */
  private static int put(Encoder out, long bits, int size) {
    for (int i = 0; i < size; i++) {
      out.putByte((int) (bits >> (Byte.SIZE * i)));
    }
    return size;
  }
}
