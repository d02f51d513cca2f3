package dev.jynx.internal.convert;

import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.views.BatchReader;
import dev.jynx.internal.wire.Step;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A type that a {@link LinkedHashMap} has. */
final class MapTarget extends Target {
  private final Target key;
  private final Target value;

  MapTarget(Type type) {
    super(type);
    key = argument(Map.class, 0);
    value = argument(Map.class, 1);
  }

  static boolean serves(Class<?> raw) {
    return Map.class.isAssignableFrom(raw) && raw.isAssignableFrom(LinkedHashMap.class);
  }

  @Override
  int step() {
    return constrainsItems ? Step.PAIRS : Step.VALUE;
  }

  @Override
  public List<Target> parts() {
    return List.of(key, value);
  }

  @Override
  boolean holdsOthers(Object content) {
    return constrainsItems
        && !(content instanceof PyObject)
        && content instanceof Map<?, ?> map
        && (ItemsTarget.anyIsNot(map.keySet(), key) || ItemsTarget.anyIsNot(map.values(), value));
  }

  @Override
  Object make(Object source, Object content) {
    if (!(content instanceof PyObject object)) {
      return TypeCodec.NO_MATCH;
    } else if (plan().hasNames()) {
      return plan().convert(object);
    } else if (!(object instanceof Map
        || Namespace.of(object).test("jynx._views", "is_mapping", object))) {
      return TypeCodec.NO_MATCH;
    }
    List<@Nullable Object> items = BatchReader.all(object, true, ItemsTarget.wantInBatch(value));
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < items.size(); i += 2) {
      Object place = items.get(i);
      map.put(key.convertAt(place, place), value.convertAt(place, items.get(i + 1)));
    }
    return ConversionErrors.requireAll(map, map.size(), items.size() / 2);
  }

  @Override
  @Nullable Object share(PythonArgument argument) {
    return constrainsItems && raw.isInstance(argument.object())
        ? TypedView.ofPairs(argument.object(), key, value)
        : convert(argument.object());
  }

  @Override
  int costOfObject(PythonArgument argument) {
    return argument.isMapping() ? 2 : NEVER;
  }
}
