package dev.jynx;

import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Map} is mirrored as a {@code dict}. Its items are its keys and values in turn. */
final class DictCodec extends MirrorCodec {
  @Override
  PyObject peer(Peer peer) {
    return peer.subclass() ? new PyDictCPeer(peer) : new PyDict(peer);
  }

  @Override
  int stride() {
    return 2;
  }

  @Override
  @Nullable Object[] items(Object collection) {
    Map<?, ?> map = (Map<?, ?>) collection;
    @Nullable Object[] items = new Object[2 * map.size()];
    int count = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      // A concurrent map can grow meanwhile.
      items = count < items.length ? items : Arrays.copyOf(items, 2 * count + 2);
      items[count++] = entry.getKey();
      items[count++] = entry.getValue();
    }
    return count == items.length ? items : Arrays.copyOf(items, count);
  }

  @Override
  Object create() {
    return new LinkedHashMap<>();
  }

  @Override
  Type declaredType(Class<?> collectionClass, int place) {
    return Types.argumentOf(collectionClass, Map.class, place);
  }

  @Override
  boolean jyCheck(Object collection, @Nullable Object[] snapshot) {
    return Keyed.differ(items(collection), snapshot, 2, collection instanceof LinkedHashMap);
  }

  @Override
  void py2jy(Object collection, @Nullable Object[] before, @Nullable Object[] after) {
    @SuppressWarnings("unchecked") // The items were adapted to the map.
    Map<@Nullable Object, @Nullable Object> map =
        (Map<@Nullable Object, @Nullable Object>) collection;
    int[] origins = Keyed.removeStale(map.keySet(), before, after, 2, map instanceof LinkedHashMap);
    for (int i = 0; i < after.length; i += 2) {
      int origin = origins[i / 2];
      if (origin < 0 || !isSame(before[origin + 1], after[i + 1])) {
        map.put(after[i], after[i + 1]);
      }
    }
    Keyed.requireSize(map.size(), after.length / 2);
  }
}
