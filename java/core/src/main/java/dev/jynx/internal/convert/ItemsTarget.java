package dev.jynx.internal.convert;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.views.BatchReader;
import dev.jynx.internal.views.PrimitiveArrays;
import dev.jynx.internal.wire.Sort;
import dev.jynx.internal.wire.Step;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An array, or a type that an {@link ArrayList} or a {@link LinkedHashSet} has. */
public final class ItemsTarget extends Target {
  /** What an array's numbers may become with no loss, or failing that with the least. */
  private static final List<Class<?>> WIDER =
      List.of(byte.class, short.class, int.class, long.class, double.class, float.class);

  private final Target item;

  ItemsTarget(Type type) {
    super(type);
    item = raw.isArray() ? of(Types.componentOf(type)) : argument(Iterable.class, 0);
  }

  static boolean serves(Class<?> raw) {
    return raw.isArray()
        || (Iterable.class.isAssignableFrom(raw)
            && (raw.isAssignableFrom(ArrayList.class)
                || raw.isAssignableFrom(LinkedHashSet.class)));
  }

  static boolean hasItems(PyObject source) {
    return source instanceof Collection
        || Namespace.of(source).test("jynx._views", "has_items", source);
  }

  /** Content that is not exact would fail a whole batch, at no place that could be named. */
  static int wantInBatch(Target item) {
    int want = item.want();
    return want == Want.CONTENT ? Want.VALUE : want;
  }

  static boolean anyIsNot(Collection<?> items, Target target) {
    for (Object item : items) {
      if (item != null && (!target.raw.isInstance(item) || target.holdsOthers(item))) {
        return true;
      }
    }
    return false;
  }

  @Override
  int step() {
    if (!raw.isArray()) {
      return constrainsItems ? Step.ITEMS : Step.VALUE;
    }
    return item.raw.isPrimitive() || item.step() == Step.NUMBERS ? Step.NUMBERS : Step.ITEMS;
  }

  @Override
  public List<Target> parts() {
    return List.of(item);
  }

  @Override
  boolean holdsOthers(Object content) {
    return constrainsItems
        && !(content instanceof PyObject)
        && content instanceof Collection<?> items
        && anyIsNot(items, item);
  }

  @Override
  Object make(Object source, Object content) {
    if (!(content instanceof PyObject object)) {
      return super.make(source, content);
    } else if (!item.raw.isPrimitive() && plan().hasNames()) {
      return plan().convert(object);
    }
    Object packed = raw.isArray() ? PrimitiveArrays.fromPacked(object, item.raw) : null;
    if (packed != null) {
      return packed;
    }
    boolean wantsNumbers = step() == Step.NUMBERS && !(object instanceof Collection);
    if (wantsNumbers || !hasItems(object)) {
      try (PyObject numbers = Namespace.of(object).call("jynx._tensors", "numbers_of", object)) {
        if (!numbers.isNone()) {
          return make(numbers, numbers);
        } else if (!wantsNumbers || !hasItems(object)) {
          return TypeCodec.NO_MATCH;
        }
      }
    }
    List<@Nullable Object> items = BatchReader.all(object, false, wantInBatch(item));
    int at = 0;
    try {
      for (; at < items.size(); at++) {
        Object given = items.get(at);
        Object converted = item.convert(given);
        if (converted != given) {
          items.set(at, converted);
        }
      }
    } catch (ConversionException e) {
      throw ConversionErrors.at(at, e);
    }
    return holding(items);
  }

  /** An instance with these items. A list is the given one, which must be a new one. */
  Object holding(List<@Nullable Object> items) {
    if (raw.isArray()) {
      Object array = Array.newInstance(item.raw, items.size());
      for (int i = 0; i < items.size(); i++) {
        Array.set(array, i, items.get(i));
      }
      return array;
    } else if (raw.isAssignableFrom(ArrayList.class)) {
      return items;
    }
    Set<@Nullable Object> set = new LinkedHashSet<>(items);
    return ConversionErrors.requireAll(set, set.size(), items.size());
  }

  @Override
  @Nullable Object share(PythonArgument argument) {
    PyObject object = argument.object();
    if (constrainsItems && raw.isInstance(object)) {
      return TypedView.ofItems(object, item);
    } else if (raw == Iterable.class && argument.isCallable() && !argument.hasItems()) {
      return new InterfaceTarget(type).share(argument);
    } else if (!raw.isArray()
        || item.raw.isPrimitive()
        || !argument.hasItems()
        || (argument.sort() == Sort.ARRAY_LIKE && step() == Step.NUMBERS)) {
      return convert(object);
    }
    // Not every buffer iterates over rows of one dimension less.
    Object packed = PrimitiveArrays.fromPacked(object, item.raw);
    return packed != null ? packed : gather(item, BatchReader.all(object, false, Want.VALUE));
  }

  /** An array of these arguments. */
  public static Object gather(Target component, List<@Nullable Object> arguments) {
    Object array = Array.newInstance(component.raw, arguments.size());
    for (int i = 0; i < arguments.size(); i++) {
      Array.set(array, i, component.passLiteral(arguments.get(i)));
    }
    return array;
  }

  @Override
  int costOfObject(PythonArgument argument) {
    if (!argument.hasItems() && !argument.isArrayLike()) {
      return argument.sort() == Sort.DATA_FRAME && item.step() == Step.FIELDS ? RESHAPED : NEVER;
    } else if (raw.isArray()) {
      return 4;
    }
    return (raw.isAssignableFrom(ArrayList.class) ? 2 : 6)
        + (item.raw == Float.class ? ROUNDED : 0);
  }

  /** How far a parameter is from the array that an argument's items suggest. It breaks ties. */
  public static int distance(Class<?> natural, Class<?> parameter) {
    if (natural.isArray() && parameter.isArray()) {
      return distance(natural.getComponentType(), parameter.getComponentType());
    }
    List<Class<?>> wider = natural == float.class ? List.of(float.class, double.class) : WIDER;
    int steps = wider.contains(natural) ? wider.indexOf(parameter) - wider.indexOf(natural) : -1;
    if (natural == parameter) {
      return 0;
    } else if (steps > 0 && natural != double.class) {
      return steps;
    } else if (parameter.isAssignableFrom(Types.boxed(natural))) {
      return WIDER.size();
    }
    return WIDER.size() + (Types.boxed(parameter) == Double.class ? 1 : steps > 0 ? 2 : 3);
  }
}
