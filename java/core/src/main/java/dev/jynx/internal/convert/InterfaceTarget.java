package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Sort;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A type whose instance goes on using the Python object: a stream, a future or any interface. */
final class InterfaceTarget extends Target {
  /** Any object may have the methods, so this is the last thing to try. */
  private static final int BOUND = 3 * RESHAPED;

  private final boolean isJdks = raw.getName().startsWith("java.");
  private volatile Callback.@Nullable Contract contract;

  InterfaceTarget(Type type) {
    super(type);
  }

  @Override
  int want() {
    return Want.OBJECT;
  }

  @Override
  Object make(Object source, Object content) {
    Object converted = super.make(source, content);
    if (converted != TypeCodec.NO_MATCH) {
      return converted;
    } else if (!(source instanceof PyObject) && ConversionErrors.isJavas(source)) {
      return TypeCodec.NO_MATCH;
    }
    PyObject object = source instanceof PyObject it ? it : API.value(source);
    if (LazyIterator.serves(raw)) {
      return LazyIterator.convert(object, this);
    } else if (raw == Flow.Publisher.class && AsyncItems.areIn(object)) {
      return new AsyncPublisher(object, argument(Flow.Publisher.class, 0));
    } else if (Futures.serves(raw)) {
      return Futures.convert(object, type);
    }
    return binds(API.isValue(object)) ? BoundInterface.bind(object, type) : converted;
  }

  /** False for an interface that stands for data and not for code. */
  private boolean binds(boolean toValue) {
    boolean isData =
        toValue || Iterable.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw);
    return !raw.isSealed() && !raw.isAnnotation() && !(isJdks && (isData || !hasMethods()));
  }

  private boolean hasMethods() {
    return Stream.of(raw.getMethods()).anyMatch(InterfaceHandler::needsBody);
  }

  @Override
  @Nullable Object share(PythonArgument argument) {
    PyObject object = argument.object();
    Method method =
        argument.isCallable() && !raw.isInstance(object) ? Callback.methodOf(raw) : null;
    if (method == null
        || (!isJdks && !argument.isFunction() && BoundInterface.has(object, method))) {
      return convert(object);
    } else if (!argument.servesAs(raw)) {
      throw ConversionErrors.mismatch(object, type, ": it takes another number of arguments");
    }
    Callback.Contract known = contract;
    if (known == null) {
      known = Callback.Contract.of(type, method);
      contract = known;
    }
    return Callback.of(object, raw, known);
  }

  @Override
  int costOfObject(PythonArgument argument) {
    if (argument.sort() == Sort.ASYNC_ITERABLE
        && (LazyIterator.serves(raw) || raw == Flow.Publisher.class)) {
      // A publisher holds up no thread.
      return raw == Flow.Publisher.class ? RESHAPED - 1 : RESHAPED;
    } else if (LazyIterator.serves(raw)) {
      return argument.hasItems() ? RESHAPED : NEVER;
    } else if (Futures.serves(raw)) {
      return argument.hasItems() || argument.isMapping() ? NEVER : RESHAPED;
    }
    // A function that takes the right number of arguments is javac's lambda, and needs no cost.
    return !argument.isFunction() && binds(false) ? BOUND : NEVER;
  }

  @Override
  int costOfValue(Object value) {
    int cost = super.costOfValue(value);
    return cost == NEVER && raw.isInterface() && binds(true) && hasMethods() ? BOUND : cost;
  }
}
