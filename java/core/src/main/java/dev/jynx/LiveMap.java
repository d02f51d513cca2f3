package dev.jynx;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Python mapping behind Java's {@link Map} contract. */
final class LiveMap extends AbstractMap<@Nullable Object, @Nullable Object> {
  private static final String STEPS = "jynx._views";
  private static final Object ABSENT = new Object();

  private final PyObject mapping;

  LiveMap(PyObject mapping) {
    this.mapping = mapping;
  }

  @Override
  public int size() {
    return (int) Math.min(Integer.MAX_VALUE, mapping.len());
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    return getOrDefault(key, null);
  }

  @Override
  public @Nullable Object getOrDefault(@Nullable Object key, @Nullable Object absent) {
    try (Request request = Request.in(mapping.namespace)) {
      return request.add(mapping).add(key).value(Op.LOOKUP, Want.VALUE, absent);
    }
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return mapping.namespace.test("_operator", "contains", mapping, key);
  }

  @Override
  public @Nullable Object put(@Nullable Object key, @Nullable Object value) {
    return mapping.namespace.callForValue(STEPS, "put", mapping, key, value);
  }

  @Override
  public @Nullable Object remove(@Nullable Object key) {
    return mapping.namespace.callForValue(STEPS, "remove_key", mapping, key);
  }

  @Override
  public void clear() {
    mapping.invoke("clear").close();
  }

  @Override
  public Set<@Nullable Object> keySet() {
    return new LiveSet(mapping, "remove_present_key", false);
  }

  @Override
  public Set<Entry<@Nullable Object, @Nullable Object>> entrySet() {
    return new Entries();
  }

  private final class Entries extends AbstractSet<Entry<@Nullable Object, @Nullable Object>> {
    @Override
    public int size() {
      return LiveMap.this.size();
    }

    @Override
    public boolean contains(@Nullable Object other) {
      return other instanceof Entry<?, ?> entry
          && Objects.equals(getOrDefault(entry.getKey(), ABSENT), entry.getValue());
    }

    @Override
    public boolean remove(@Nullable Object other) {
      if (other instanceof Entry<?, ?> entry && contains(entry)) {
        LiveMap.this.remove(entry.getKey());
        return true;
      }
      return false;
    }

    @Override
    public void clear() {
      LiveMap.this.clear();
    }

    @Override
    public Iterator<Entry<@Nullable Object, @Nullable Object>> iterator() {
      return new Batches();
    }
  }

  private final class Batches extends Items
      implements Iterator<Entry<@Nullable Object, @Nullable Object>> {
    private @Nullable LiveEntry last;

    Batches() {
      super(mapping, true, Want.VALUE);
    }

    @Override
    public Entry<@Nullable Object, @Nullable Object> next() {
      last = new LiveEntry(nextItem(), nextItem());
      return last;
    }

    @Override
    public void remove() {
      if (last == null) {
        throw new IllegalStateException("There is no entry to remove.");
      }
      LiveMap.this.remove(last.getKey());
      removed();
      last = null;
    }
  }

  @SuppressWarnings("serial") // It is as unserialisable as its map.
  private final class LiveEntry extends SimpleEntry<@Nullable Object, @Nullable Object> {
    LiveEntry(@Nullable Object key, @Nullable Object value) {
      super(key, value);
    }

    @Override
    public @Nullable Object setValue(@Nullable Object value) {
      put(getKey(), value);
      return super.setValue(value);
    }
  }
}
