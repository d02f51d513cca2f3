package dev.jynx.internal.upcall;

import dev.jynx.Py;
import dev.jynx.PyObject;
import dev.jynx.internal.Raise;
import dev.jynx.internal.convert.ArrayCopy;
import dev.jynx.internal.convert.Callback;
import dev.jynx.internal.convert.ItemsTarget;
import dev.jynx.internal.convert.Results;
import dev.jynx.internal.convert.Target;
import dev.jynx.internal.crossing.Failures;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.types.Cast;
import dev.jynx.internal.types.ClassKeys;
import dev.jynx.internal.views.JavaMemory;
import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Upcall;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The upcalls that the {@code jynx} package makes for classes, protocols and its functions. */
final class Services {
  private final Interpreter interpreter;
  private final CollectionProtocols protocols;
  private final @Nullable Object[] operands;

  Services(Interpreter interpreter, @Nullable Object[] operands) {
    this.interpreter = interpreter;
    protocols = new CollectionProtocols(interpreter.javaObjects);
    this.operands = operands;
  }

  private Object object(int position) {
    return Objects.requireNonNull(Cast.strip(operands[position]));
  }

  private int number(int position) {
    return Math.toIntExact((Long) object(position));
  }

  private Class<?> type() {
    return ((ClassView) object(0)).type;
  }

  private List<@Nullable Object> from(int position) {
    return Arrays.asList(operands).subList(position, operands.length);
  }

  /** Writes one value as the result. */
  void run(int op, Reply reply) throws ReflectiveOperationException {
    switch (op) {
      case Upcall.COPY -> reply.writeCopy(Cast.strip(operands[0]));
      case Upcall.NEXT -> Results.writeTuple(reply, protocols.next(object(0)));
      case Upcall.FETCH, Upcall.LOOK_UP, Upcall.DISCARD, Upcall.POP ->
          Results.writeTuple(reply, items(op));
      case Upcall.UNCAST -> {
        Cast cast = (Cast) Objects.requireNonNull(operands[0]);
        Results.writeTuple(reply, Arrays.asList(cast.value(), cast.type().getTypeName()));
      }
      default -> Results.write(reply, answer(op));
    }
  }

  private @Nullable Object answer(int op) throws ReflectiveOperationException {
    return switch (op) {
      case Upcall.IDENTIFY -> {
        long key = ClassKeys.of(type());
        interpreter.requireEntry(ClassKeys.entry(key), type());
        yield ClassKeys.number(key);
      }
      case Upcall.DESCRIBE ->
          Py.tuple(
              ((ClassView) object(0)).describe(),
              StubValues.pythonTypeOf(interpreter.common, type()));
      case Upcall.VALUE -> StubValues.split(object(0));
      case Upcall.DESCRIBE_PROTECTED -> {
        MemberTable table = Inherited.protectedMembers(type());
        yield Py.tuple(table, table.rows());
      }
      case Upcall.EXTEND -> extend();
      case Upcall.CAST -> cast(operands[1], type());
      case Upcall.NEW_ARRAY -> newArray();
      case Upcall.STACK_TRACE -> Failures.stackTrace((Throwable) object(0));
      case Upcall.CAUSE -> Failures.cause(interpreter, (Throwable) object(0));
      case Upcall.IS_INDEXED -> protocols.isIndexed(object(0));
      case Upcall.DESCRIBE_MEMORY -> JavaMemory.describe(interpreter, object(0));
      case Upcall.SYNC_ARRAY -> JavaMemory.sync(interpreter, object(0), (Long) object(1));
      case Upcall.RELEASE_MEMORY -> {
        JavaMemory.release(interpreter, object(0));
        yield null;
      }
      case Upcall.MONITOR -> {
        if (interpreter.remote == null) {
          Natives.monitor(object(0), (Boolean) object(1));
        } else {
          interpreter.remote.monitor(interpreter.frames.current(), object(0), (Boolean) object(1));
        }
        yield null;
      }
      default -> item(op);
    };
  }

  private List<@Nullable Object> items(int op) {
    Object collection = object(0);
    synchronized (CollectionProtocols.lockOf(collection)) {
      return switch (op) {
        case Upcall.FETCH -> protocols.fetch(collection, number(1), number(2), operands.length > 3);
        case Upcall.LOOK_UP -> protocols.lookUp(collection, operands[1]);
        case Upcall.DISCARD -> protocols.discard(collection, operands[1]);
        default ->
            operands.length > 1
                ? protocols.pop(collection, operands[1])
                : PopCursor.pop(collection);
      };
    }
  }

  private @Nullable Object item(int op) {
    Object collection = object(0);
    synchronized (CollectionProtocols.lockOf(collection)) {
      return switch (op) {
        case Upcall.GET_ITEM -> protocols.get(collection, operands[1]);
        case Upcall.INDEX_OF ->
            CollectionProtocols.indexOf(collection, operands[1], number(2), number(3));
        case Upcall.CONTAINS -> protocols.contains(collection, operands[1]);
        case Upcall.SET_DEFAULT -> protocols.setDefault(collection, operands[1], operands[2]);
        default -> change(op, collection);
      };
    }
  }

  private @Nullable Object change(int op, Object collection) {
    switch (op) {
      case Upcall.SET_ITEM -> protocols.set(collection, operands[1], operands[2]);
      case Upcall.REARRANGE -> protocols.rearrange(collection, (PyObject) operands[1]);
      case Upcall.REPEAT -> protocols.repeat(collection, number(1));
      case Upcall.CLEAR -> protocols.clear(collection);
      case Upcall.SPLICE -> protocols.splice(collection, slice(), from(4));
      case Upcall.DELETE -> protocols.delete(collection, slice());
      case Upcall.PUT -> {
        if (operands.length == 2) {
          return protocols.add(collection, operands[1]);
        }
        protocols.put(collection, operands[1], operands[2]);
      }
      default -> throw new IllegalStateException("Python asked for the unknown operation " + op);
    }
    return null;
  }

  private Slice slice() {
    return new Slice((Long) object(1), (Long) object(2), (Long) object(3));
  }

  private MemberTable extend() throws ReflectiveOperationException {
    List<Class<?>> ancestors = new ArrayList<>();
    while (operands[ancestors.size()] instanceof ClassView view) {
      ancestors.add(view.type);
    }
    String name = (String) object(ancestors.size());
    Map<String, String> methods = new HashMap<>();
    for (int i = ancestors.size() + 1; i < operands.length; i += 2) {
      methods.put((String) object(i), (String) object(i + 1));
    }
    return new Subclass(name, ancestors, methods).members(name);
  }

  private @Nullable Object newArray() {
    Object items = Cast.strip(operands[1]);
    if (items instanceof Long length) {
      if (length < 0 || length > Integer.MAX_VALUE) {
        throw new Raise("ValueError", "A Java array cannot have the length " + length + ".");
      }
      return Array.newInstance(type(), length.intValue());
    } else if (items instanceof byte[] bytes && type() == byte.class) {
      return bytes.clone();
    } else if (items instanceof Iterable<?> iterable && !(items instanceof PyObject)) {
      List<@Nullable Object> all = new ArrayList<>();
      iterable.forEach(all::add);
      return ItemsTarget.gather(Target.of(type()), all);
    } else if (items != null && items.getClass().isArray()) {
      return ItemsTarget.gather(Target.of(type()), CollectionProtocols.asList(items));
    } else if (items == null) {
      throw Raise.typeError("An array needs items or a length, not None.");
    }
    return Target.of(type().arrayType()).pass(items);
  }

  /** Converts the value. A callable becomes an object of the interface, which needs no cast. */
  private Object cast(@Nullable Object given, Class<?> type) {
    if (Types.boxed(type) == Character.class
        && given instanceof Long code
        && code == (char) code.longValue()) {
      return new Cast((char) code.longValue(), type);
    }
    Object converted = Target.of(type).passLiteral(given);
    ArrayCopy.cast(interpreter.javaObjects, given, converted);
    boolean isCallback = converted != null && Callback.isOne(converted) && converted != given;
    return isCallback ? Objects.requireNonNull(converted) : new Cast(converted, type);
  }
}
