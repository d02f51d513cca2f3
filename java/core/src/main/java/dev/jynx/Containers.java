package dev.jynx;

import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies Python's containers into Java arrays and collections, converting each item. */
final class Containers {
  private Containers() {}

  /** Whether the type is a collection of something narrower than {@code Object}. */
  static boolean constrainsItems(Type target) {
    if (target instanceof ParameterizedType generic
        && (Iterable.class.isAssignableFrom(Types.erase(target))
            || Map.class.isAssignableFrom(Types.erase(target)))) {
      for (Type argument : generic.getActualTypeArguments()) {
        if (Types.bound(argument) != Object.class) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a Java collection that came back from Python has an item of another class. */
  static boolean holdsOtherItems(Object content, Type target) {
    if (content instanceof PyObject || !constrainsItems(target)) {
      return false;
    } else if (content instanceof Map<?, ?> map && isMap(Types.erase(target))) {
      return anyIsNot(map.keySet(), Types.argumentOf(target, Map.class, 0))
          || anyIsNot(map.values(), Types.argumentOf(target, Map.class, 1));
    }
    return content instanceof Collection<?> items
        && isCollection(Types.erase(target))
        && anyIsNot(items, Types.argumentOf(target, Iterable.class, 0));
  }

  private static boolean anyIsNot(Collection<?> items, Type type) {
    return items.stream()
        .anyMatch(
            item ->
                item != null
                    && (!Types.erase(type).isInstance(item) || holdsOtherItems(item, type)));
  }

  /** Whether a map that this class makes is of that class. */
  static boolean isMap(Class<?> raw) {
    return Map.class.isAssignableFrom(raw) && raw.isAssignableFrom(LinkedHashMap.class);
  }

  /** Whether a list or a set that this class makes is of that class. */
  static boolean isCollection(Class<?> raw) {
    return Iterable.class.isAssignableFrom(raw)
        && (raw.isAssignableFrom(ArrayList.class) || raw.isAssignableFrom(LinkedHashSet.class));
  }

  static Object convert(PyObject source, Type target) {
    Class<?> raw = Types.erase(target);
    if (!raw.isArray() && !isMap(raw) && !isCollection(raw)) {
      return TypeCodec.NO_MATCH;
    }
    Plan plan = raw.isArray() && raw.getComponentType().isPrimitive() ? null : Plan.of(target);
    if (plan != null && plan.hasNames()) {
      return plan.convert(source);
    } else if (raw.isArray()) {
      return toArray(source, Types.componentOf(target));
    } else if (isMap(raw)) {
      return toMap(source, target);
    }
    return hasItems(source)
        ? holding(raw, items(source, Types.argumentOf(target, Iterable.class, 0)))
        : TypeCodec.NO_MATCH;
  }

  /** An array or a collection of this class. A list is the given one, which must be a new one. */
  static Object holding(Class<?> raw, List<@Nullable Object> items) {
    if (raw.isArray()) {
      Object array = Array.newInstance(raw.getComponentType(), items.size());
      for (int i = 0; i < items.size(); i++) {
        Array.set(array, i, items.get(i));
      }
      return array;
    } else if (raw.isAssignableFrom(ArrayList.class)) {
      return items;
    }
    Set<@Nullable Object> set = new LinkedHashSet<>(items);
    return requireAll(set, set.size(), items.size());
  }

  static boolean hasItems(PyObject source) {
    return source instanceof Collection
        || source.namespace.test("jynx._views", "has_items", source);
  }

  private static Object toArray(PyObject source, Type component) {
    Class<?> raw = Types.erase(component);
    Object packed = PrimitiveArrays.fromPacked(source, raw);
    if (packed != null) {
      return packed;
    } else if (!hasItems(source)) {
      return TypeCodec.NO_MATCH;
    }
    return holding(raw.arrayType(), items(source, component));
  }

  private static List<@Nullable Object> items(PyObject source, Type type) {
    List<@Nullable Object> items = Items.all(source, false, wantFor(type));
    for (int i = 0; i < items.size(); i++) {
      if (!Conversions.isAlready(items.get(i), type)) {
        items.set(i, convertAt(i, items.get(i), type));
      }
    }
    return items;
  }

  private static Object toMap(PyObject source, Type target) {
    if (!(source instanceof Map || source.namespace.test("jynx._views", "is_mapping", source))) {
      return TypeCodec.NO_MATCH;
    }
    Type keyType = Types.argumentOf(target, Map.class, 0);
    Type valueType = Types.argumentOf(target, Map.class, 1);
    List<@Nullable Object> items = Items.all(source, true, wantFor(valueType));
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < items.size(); i += 2) {
      Object key = items.get(i);
      map.put(convertAt(key, key, keyType), convertAt(key, items.get(i + 1), valueType));
    }
    return requireAll(map, map.size(), items.size() / 2);
  }

  private static int wantFor(Type type) {
    // Content that is not exact would fail the whole batch, at no place that could be named.
    int want = Conversions.wantFor(type);
    return want == Want.CONTENT ? Want.VALUE : want;
  }

  static Object requireAll(Object converted, int size, int expected) {
    if (size != expected) {
      throw new ConversionException("Two items are equal in Java, so one would be lost.");
    }
    return converted;
  }

  static @Nullable Object convertAt(@Nullable Object place, @Nullable Object item, Type type) {
    try {
      return Conversions.convert(item, type);
    } catch (ConversionException e) {
      throw e.at(place);
    }
  }
}
