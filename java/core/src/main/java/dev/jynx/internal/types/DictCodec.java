package dev.jynx.internal.types;

import dev.jynx.Py;
import dev.jynx.internal.crossing.Change;
import dev.jynx.internal.reflect.Components;
import dev.jynx.internal.reflect.Types;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A {@link Map} is mirrored as a {@code dict}. Its items are its keys and values in turn. */
public final class DictCodec extends KeyedCodec {

  @Override
  public int stride() {
    return 2;
  }

  /** {@link Py#copy} also makes dicts of records and beans. */
  @Override
  public @Nullable Object[] items(Object collection) {
    if (!(collection instanceof Map<?, ?> map)) {
      return Components.of(collection.getClass()).items(collection);
    }
    Pairs pairs = new Pairs(map.size());
    // Unlike an iterator, this holds a synchronised map's lock.
    map.forEach(pairs);
    return pairs.count == pairs.items.length
        ? pairs.items
        : Arrays.copyOf(pairs.items, pairs.count);
  }

  @Override
  public Object create() {
    return new LinkedHashMap<>();
  }

  @Override
  public Type declaredType(Type collection, int place) {
    return Types.argumentOf(collection, Map.class, place);
  }

  @Override
  int size(Object collection) {
    return ((Map<?, ?>) collection).size();
  }

  @Override
  @SuppressWarnings("unchecked") // The items were adapted to the map.
  boolean exchange(
      Object collection, @Nullable Object key, @Nullable Object expected, @Nullable Object value) {
    Map<@Nullable Object, @Nullable Object> map =
        (Map<@Nullable Object, @Nullable Object>) collection;
    Object now = map.getOrDefault(key, ABSENT);
    if (!isSame(now, expected)) {
      return false;
    } else if (map instanceof ConcurrentMap) {
      // Its writers do not take its monitor.
      return now == ABSENT
          ? map.putIfAbsent(key, value) == null
          : value == ABSENT ? map.remove(key, now) : map.replace(key, now, value);
    } else if (value == ABSENT) {
      map.keySet().remove(key);
    } else {
      map.put(key, value);
    }
    return true;
  }

  @Override
  public boolean holdsInOrder(Object collection, @Nullable Object[] items) {
    int at = 0;
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) collection).entrySet()) {
      if (at == items.length
          || !isSame(entry.getKey(), items[at])
          || !isSame(entry.getValue(), items[at + 1])) {
        return false;
      }
      at += 2;
    }
    return at == items.length;
  }

  private static final class Pairs implements BiConsumer<@Nullable Object, @Nullable Object> {
    @Nullable Object[] items;
    int count;

    Pairs(int expected) {
      items = new Object[2 * expected];
    }

    @Override
    public void accept(@Nullable Object key, @Nullable Object value) {
      if (count == items.length) {
        // A concurrent map can grow meanwhile.
        items = Arrays.copyOf(items, 2 * count + 2);
      }
      items[count++] = key;
      items[count++] = value;
    }
  }

  @Override
  public @Nullable Object replaced(Change change, int at) {
    return at % 2 == 1 && !change.isNew(at - 1)
        ? change.mirror.snapshot[change.originOf(at - 1) + 1]
        : null;
  }
}
